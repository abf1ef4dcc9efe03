import { describe, expect, it } from "vitest";

import { discard } from "../src/actions/discard";
import { accepting, discarding, onSuggestions, sliding, stepping } from "../src/commands/answering";
import { describing } from "../src/commands/describing";
import { byKeyboard, reshaping } from "../src/commands/editing";
import { beginGrading, gradeCommands, moving } from "../src/commands/grading";
import { answerOf } from "../src/document/answer";
import type { Purpose } from "../src/hub/protocol";
import { ENDINGS } from "../src/work/endings";
import type { Workspace } from "../src/work/workspace";
import {
  area,
  box,
  boxRing,
  cornersIn,
  footprint,
  label,
  press,
  RECIPE,
  ring,
  suggestion,
  workspace,
} from "./scene";

const KEYS = [
  ...stepping,
  ...accepting,
  ...reshaping,
  ...discarding,
  ...onSuggestions,
  ...byKeyboard,
  ...sliding,
];

const offered = (purpose: Purpose, work: Workspace) =>
  ENDINGS[purpose].filter((ending) => ending.offered(work)).map((ending) => ending.label);

describe("stepping", () => {
  it("visits each pending shape once, from the top, and then stops", () => {
    const work = workspace({
      footprints: [footprint(1, box(0, 40))],
      suggestions: [suggestion(1, box(0, 0)), suggestion(2, box(0, 80))],
    });
    work.step(1);
    press(work, KEYS, ..."YXXX");
    expect(work.doc.map(({ status }) => status)).toEqual(["gone", "rejected", "label"]);
    expect(work.selected).toBeNull();
  });

  it("does not jump away from a shape that was clicked", () => {
    const work = workspace({ suggestions: [suggestion(1, box(0, 0)), suggestion(2, box(0, 80))] });
    work.select(["suggestion-1"]);
    press(work, KEYS, "Y");
    expect(work.selected?.id).toBe("suggestion-1");
  });
});

describe("late suggestions", () => {
  it("avoid what was drawn meanwhile, come once, and survive undo", () => {
    const work = workspace();
    work.addLabel(area(boxRing(0, 0)));
    const late = [suggestion(1, box(1, 1)), suggestion(2, box(40, 40))];
    expect([work.receive(late), work.receive(late)]).toEqual([1, 0]);
    work.undo();
    expect(work.doc.map(({ id }) => id)).toEqual(["suggestion-2"]);
  });
});

describe("endings", () => {
  const [submit] = ENDINGS.map;

  it("hold back a submit until footprints are answered and outlines do not cross", () => {
    const work = workspace({ footprints: [footprint(1, box(0, 0))] });
    expect(submit.obstacle?.(work)?.message).toContain("1 footprint");
    work.perform(discard(["footprint-1"]));
    work.addLabel(area(ring(0, 0, 10, 10, 10, 0, 0, 10)));
    expect(submit.obstacle?.(work)?.shapeId).toBe(work.selected?.id);
    work.undo();
    expect(submit.obstacle?.(work)).toBeNull();
  });

  it("offer no verdict that would drop edits unasked", () => {
    const work = workspace({ labels: [label(1, box(0, 0))] });
    expect([offered("review", work), offered("audit", work)]).toEqual([
      ["Ask an expert", "Return", "Accept"],
      ["Overturn", "Confirm"],
    ]);
    work.perform(discard(["label-1"]));
    expect([offered("review", work), offered("audit", work)]).toEqual([
      ["Return", "Save fix"],
      ["Overturn with my edits"],
    ]);
    expect(ENDINGS.review[1].prompt?.(work)).not.toBeNull();
  });
});

describe("the keyboard alone", () => {
  it("edits a suggestion's corner, which accepts it", () => {
    const work = workspace({ suggestions: [suggestion(1, box(0, 0))] });
    work.pixel = 0.5;
    press(work, KEYS, "N", "E", "E", "Shift+ArrowRight", "Shift+ArrowDown", "Escape", "Shift+ArrowUp");
    expect([work.doc[0].status, cornersIn(work.doc[0])]).toEqual(["label", [0, 1, 11, 0, 10, 11, 0, 11]]);
  });

  it("turns a shape there and back without moving it", () => {
    const work = workspace({ labels: [label(1, box(0, 0))] });
    press(work, KEYS, "N", ...Array<string>(20).fill("R"));
    expect(cornersIn(work.doc[0])).not.toContain(10);
    press(work, KEYS, ...Array<string>(20).fill("Shift+R"));
    expect(cornersIn(work.doc[0])).toEqual([0, 0, 10, 0, 10, 10, 0, 10]);
  });

  it("passes over suggestions that the slider hides, and neither accepts nor rejects them", () => {
    const work = workspace({ suggestions: [suggestion(1, box(0, 80), 0.08), suggestion(2, box(0, 0))] });
    press(work, KEYS, ".", ".", "N");
    expect(work.selected?.id).toBe("suggestion-2");
    press(work, KEYS, "Shift+Y", "Shift+X");
    expect(work.doc.map(({ status }) => status)).toEqual(["suggestion", "label"]);
    expect(ENDINGS.map[0].prompt?.(work)).toBeNull();
  });

  it("rejects the suggestions in a selection without deleting its labels", () => {
    const work = workspace({ labels: [label(1, box(0, 0))], suggestions: [suggestion(1, box(20, 0))] });
    press(work, KEYS, "Mod+A", "X");
    expect(work.doc.map(({ status }) => status)).toEqual(["label", "rejected"]);
  });

  it("gives classes and then attribute values the number keys", () => {
    const values = ["tin", "tile"].map((name) => ({ name, title: name }));
    const work = workspace(
      { labels: [label(1, box(0, 0))] },
      { attributes: [{ name: "roof", title: "Roof", values }] },
    );
    const { classes, attributes } = describing(work.config.recipe);
    const sent = (...keys: string[]) => {
      press(work, [...KEYS, ...classes, ...attributes[0].commands], ...keys);
      return answerOf(work.doc, work.config.recipe).labels[0];
    };
    expect(sent("N", "2", "3", "4")).toMatchObject({ class_name: "shed", attributes: { roof: "tile" } });
    expect(sent("4").attributes).toEqual({ roof: null });
  });
});

describe("a task that was fetched ahead", () => {
  const old = { suggestions: [suggestion(1, box(0, 0))] };

  it("takes the newer model's suggestions, unless work has begun", () => {
    const [fresh, begun] = [workspace(old), workspace(old)];
    press(begun, KEYS, "Shift+Y");
    for (const work of [fresh, begun])
      work.refresh({ ...work.assignment, suggestions: [suggestion(2, box(50, 0))] });
    expect([fresh, begun].map(({ doc }) => doc.map(({ id }) => id))).toEqual([
      ["suggestion-2"],
      ["suggestion-1"],
    ]);
    expect(fresh.edited).toBe(false);
  });
});

describe("grading", () => {
  it("goes on after each answer, and undo goes back to it", () => {
    const work = workspace(
      { footprints: [90, 50, 10].map((y) => footprint(y, box(0, y, 5))) },
      { shape: "grade" },
    );
    const keys = [...gradeCommands(RECIPE), ...moving];
    beginGrading(work);
    press(work, keys, "1", "1", "Mod+Z");
    expect(work.selected?.id).toBe("footprint-50");
    expect(ENDINGS.map[0].obstacle?.(work)?.message).toContain("2 are still");
    press(work, keys, "0", "ArrowRight");
    const { labels, unsure } = answerOf(work.doc, RECIPE);
    expect(labels.map((one) => [one.footprint, one.class_name])).toEqual([
      [90, "house"],
      [10, "shed"],
    ]);
    expect([unsure, work.selected]).toEqual([[50], null]);
  });
});
