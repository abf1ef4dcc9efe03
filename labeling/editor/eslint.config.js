import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  { files: ["*.js"], languageOptions: { globals: { URL: "readonly" } } },
  {
    files: ["**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-restricted-properties": ["error", { property: "innerHTML", message: "Users' text stays text." }],
    },
  },
  {
    files: ["src/{geometry,document,actions,checks,tools,commands,practice}/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              group: ["ol", "ol/*", "**/views/*", "**/maps/*"],
              message: "Editing knows nothing of the map.",
            },
          ],
        },
      ],
      "no-restricted-globals": ["error", "document", "window"],
    },
  },
);
