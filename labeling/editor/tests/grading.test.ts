import fc from "fast-check";
import { describe, expect, test } from "vitest";

import { addMissing } from "../src/actions/late";
import { accepting, beginGrading, gradeCommands, moving } from "../src/commands/grading";
import { remark } from "../src/commands/remarking";
import { answerOf } from "../src/document/answer";
import { differences } from "../src/document/differences";
import { numberIn } from "../src/document/numbers";
import { figureOf, metreAt } from "../src/geometry/figure";
import { frameOf, isScattered } from "../src/grading/framing";
import type { Assignment, Recipe, Submission } from "../src/hub/protocol";
import { box, footprint, label, press, suggestion, workspace } from "./scene";

const OPEN = { unit: "", least: null, most: null };
const SHARE = { unit: "%", least: 0, most: 100 };

function grading(given: Partial<Assignment>, recipe: Partial<Recipe> = {}) {
  const work = workspace(given, { shape: "grade", ...recipe });
  const commands = [...gradeCommands(work.config.recipe), accepting, ...moving];
  beginGrading(work);
  const answer = () => answerOf(work.doc, work.config.recipe);
  return { work, answer, keys: (...keys: string[]) => press(work, commands, ...keys) };
}

const three = [1, 2, 3].map((id) => footprint(id, box(0, 100 - 30 * id)));
const offers = (base: number) =>
  three.map(({ id, geometry }) => ({ ...suggestion(base + id, geometry), footprint: id }));

describe("suggested grades", () => {
  test("are no answer until they are chosen", () => {
    const { answer, keys } = grading({ footprints: three, suggestions: offers(10) });
    expect(answer().labels).toEqual([]);
    keys("Enter", "1", "X", "Enter");
    expect(answer()).toMatchObject({
      labels: [
        { class_name: "shed", footprint: 1, suggestion: 11 },
        { class_name: "house", footprint: 2, suggestion: 12 },
      ],
      unsure: [3],
      rejected: [13],
    });
  });

  test("that come late leave answers, earlier suggestions and undo alone", () => {
    const { work, answer, keys } = grading({ footprints: three });
    keys("1", "1");
    expect([work.receive(offers(10)), work.receive(offers(20))]).toEqual([1, 0]);
    expect(answer().labels.map((one) => one.suggestion)).toEqual([undefined, undefined]);
    keys("Mod+Z");
    expect(work.selected?.from).toEqual({ footprint: 2, suggestion: 12 });
  });
});

describe("numbers", () => {
  test.each([
    ["12,5", SHARE, 12.5],
    [" 12.5 %", SHARE, 12.5],
    [",5", SHARE, 0.5],
    ["1,234", SHARE, 1.234],
    ["1.234", OPEN, 1.234],
    ["−1 234,5", OPEN, -1234.5],
    ["1,234", OPEN, "1234 or 1.234"],
    ["101", SHARE, "From 0 to 100"],
    ...["", "-", "1.2.3", "1 2", "1e5", "NaN"].map((text) => [text, OPEN, "Type a number"] as const),
  ] as const)("%j is read", (text, quantity, wanted) => {
    const reading = numberIn(text, quantity, ".");
    if ("value" in reading) expect(reading.value).toBe(wanted);
    else expect(reading.fault).toContain(wanted);
  });

  test("read back as they are written, with either mark", () => {
    fc.assert(
      fc.property(fc.integer({ min: -1e9, max: 1e9 }), fc.constantFrom(".", ","), (whole, mark) => {
        expect(numberIn(String(whole / 1000).replace(".", mark), OPEN, mark)).toEqual({
          value: whole / 1000,
        });
      }),
    );
  });

  test("are saved, replaced and undone", () => {
    const { work, answer, keys } = grading({ footprints: three }, { number: SHARE });
    const enter = (text: string) => [work.type(text), keys("Enter")];
    ["0", "500", "7"].forEach(enter);
    keys("P");
    enter("8");
    work.type("9");
    keys("Mod+Z");
    expect(answer().labels.map(({ value }) => value)).toEqual([0, 8]);
    keys("Mod+Z");
    expect(answer().labels.map(({ value }) => value)).toEqual([0, 7]);
  });
});

test("rows with no place are told apart by their footprints", () => {
  const row = (id: number, class_name: string) => ({
    ...label(id, box(0, 0), id % 10),
    geometry: null,
    class_name,
  });
  const details = [{ footprint: 2, name: "B-2", columns: [], photos: [] }];
  const { work, keys } = grading({ labels: [row(2, "shed"), row(1, "house")], details });
  const start = work.doc;
  keys("P");
  remark(work, "Too low");
  keys("1", "P", "P", "2");
  work.perform(addMissing({ labels: [row(11, "house"), row(13, "house")] } as Submission));

  const { added, changed, removed } = differences(start, work.doc);
  expect([added.length, changed.length, removed.length, work.edited]).toEqual([1, 2, 0, true]);
  expect([work.comment, work.pins]).toEqual(["B-2: Too low.", []]);
});

test("a hut gets its surroundings, and a district only a margin", () => {
  const metresShown = (side: number) => {
    const figure = figureOf(box(0, 0, side));
    const [west, , east] = frameOf(figure, false);
    return (east - west) / metreAt(figure);
  };
  expect(metresShown(4)).toBeCloseTo(30);
  expect(metresShown(40_000)).toBeLessThan(50_000);
  const apart = [footprint(1, box(0, 0)), footprint(2, box(5000, 0))];
  expect([three, apart].map((footprints) => isScattered(workspace({ footprints }).doc))).toEqual([
    false,
    true,
  ]);
});
