import { expect, test } from "vitest";

import { isSame, known, sizeText, wantedIn } from "../src/uploading/choosing";

const file = (path: string, size = 5, lastModified = 1) => ({
  name: path.split("/").at(-1)!,
  webkitRelativePath: path.includes("/") ? path : "",
  size,
  lastModified,
});

test("a folder gives its scenes and their world files, under names that tell them apart", () => {
  const folder = [
    file("flight/2/image.TIF"),
    file("flight/1/image.tif"),
    file("flight/1/image.tfw"),
    file("flight/1/._image.tif"),
    file("flight/.trash/old.tif"),
    file("flight/notes.txt"),
    file("flight/empty.tif", 0),
  ];
  const names = wantedIn(folder, [".tif", ".tfw"]).map((each) => known(each).name);
  expect(names).toEqual(["1_image.tfw", "1_image.tif", "2_image.TIF"]);
});

test("a file that was saved again does not continue the old one's upload", () => {
  expect(isSame(known(file("a.tif")), known(file("a.tif")))).toBe(true);
  expect(isSame(known(file("a.tif")), known(file("a.tif", 5, 2)))).toBe(false);
});

test("sizes are in the reader's language", () => {
  expect(sizeText(3.5 * 2 ** 30, "en")).toBe("3.5 GB");
  expect(sizeText(3.5 * 2 ** 20, "fr")).toMatch(/^3,5\sMo$/);
});
