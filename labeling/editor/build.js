import { mkdir, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

const outdir = fileURLToPath(new URL("../static/editor/", import.meta.url));

// Each entry stands alone: with fixed names, a cached shared chunk could outlive the entry that fits it.
const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL("src/", import.meta.url)),
  entryPoints: [
    "editor.ts",
    "grader.ts",
    "editor.css",
    "outbox.ts",
    "uploads.ts",
    "project-map.ts",
    "area-picker.ts",
    "offset-picker.ts",
    "explorer.ts",
    "map.css",
    { in: "world-atlas/countries-50m.json", out: "countries" },
  ],
  outdir,
  bundle: true,
  loader: { ".json": "copy" },
  minify: true,
  format: "esm",
  target: ["chrome102", "firefox112", "safari15.5"],
  banner: {
    js: "/*! May include OpenLayers, (c) OpenLayers Contributors, BSD-2-Clause; Clipper2, (c) Angus Johnson, BSL-1.0; RBush, (c) Volodymyr Agafonkin, MIT; idb-keyval, (c) Jake Archibald, Apache-2.0; tus-js-client, (c) tus contributors, MIT; js-base64, (c) Dan Kogai, BSD-3-Clause; url-parse, (c) Unshift.io, MIT. */",
  },
  write: false,
});

await rm(outdir, { recursive: true, force: true });
await mkdir(outdir, { recursive: true });
for (const { path, contents } of outputFiles) {
  await writeFile(path, contents);
  await writeFile(`${path}.gz`, gzipSync(contents, { level: 9 }));
}
