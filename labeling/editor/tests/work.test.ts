import { describe, expect, it } from "vitest";

import { discard } from "../src/actions/discard";
import type { Purpose } from "../src/hub/protocol";
import { onSelection } from "../src/work/commands";
import { ENDINGS } from "../src/work/endings";
import type { Workspace } from "../src/work/workspace";
import { box, boxRing, label, ring, suggestion, workspace } from "./scene";

const press = (work: Workspace, key: string) =>
  onSelection.find((command) => command.keys?.includes(key) && command.available?.(work))?.run(work);

const offered = (purpose: Purpose, work: Workspace) =>
  ENDINGS[purpose].filter((ending) => ending.offered(work)).map((ending) => ending.label);

describe("stepping", () => {
  it("visits each pending shape once, from the top, and then stops", () => {
    const work = workspace({
      footprints: [{ id: 1, geometry: box(0, 40) }],
      suggestions: [suggestion(1, box(0, 0)), suggestion(2, box(0, 80))],
    });
    work.step(1);
    for (const key of "YXXX") press(work, key);
    expect(work.doc.map(({ status }) => status)).toEqual(["gone", "rejected", "label"]);
    expect(work.selected).toBeNull();
  });

  it("does not jump away from a shape that was clicked", () => {
    const work = workspace({ suggestions: [suggestion(1, box(0, 0)), suggestion(2, box(0, 80))] });
    work.select("suggestion-1");
    press(work, "Y");
    expect(work.selected?.id).toBe("suggestion-1");
  });
});

describe("late suggestions", () => {
  it("avoid what was drawn meanwhile, come once, and survive undo", () => {
    const work = workspace();
    work.addLabel(boxRing(0, 0));
    const late = [suggestion(1, box(1, 1)), suggestion(2, box(40, 40))];
    expect([work.receive(late), work.receive(late)]).toEqual([1, 0]);
    work.undo();
    expect(work.doc.map(({ id }) => id)).toEqual(["suggestion-2"]);
  });
});

describe("endings", () => {
  const [submit] = ENDINGS.map;

  it("hold back a submit until footprints are answered and outlines do not cross", () => {
    const work = workspace({ footprints: [{ id: 1, geometry: box(0, 0) }] });
    expect(submit.obstacle?.(work)?.message).toContain("1 footprint");
    work.perform(discard("footprint-1"));
    work.addLabel(ring(0, 0, 10, 10, 10, 0, 0, 10));
    expect(submit.obstacle?.(work)?.shapeId).toBe(work.selected?.id);
    work.undo();
    expect(submit.obstacle?.(work)).toBeNull();
  });

  it("offer no verdict that would drop edits unasked", () => {
    const work = workspace({ labels: [label(1, box(0, 0))] });
    expect([offered("review", work), offered("audit", work)]).toEqual([
      ["Return", "Accept"],
      ["Overturn", "Confirm"],
    ]);
    work.perform(discard("label-1"));
    expect([offered("review", work), offered("audit", work)]).toEqual([
      ["Return", "Save fix"],
      ["Overturn with my edits"],
    ]);
    expect(ENDINGS.review[0].question?.(work)).not.toBeNull();
  });
});
