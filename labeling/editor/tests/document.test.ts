import fc from "fast-check";
import { describe, expect, it } from "vitest";

import { accept } from "../src/actions/accept";
import { classify } from "../src/actions/classify";
import { cutOut, splitAlong } from "../src/actions/cut";
import { discard } from "../src/actions/discard";
import { draw, duplicate } from "../src/actions/draw";
import { merge } from "../src/actions/merge";
import { reshape } from "../src/actions/reshape";
import { square } from "../src/actions/square";
import { answerOf as answerFor } from "../src/document/answer";
import { differences, sameWork } from "../src/document/differences";
import { idsOf, labelShape, withStatus, type Action, type Doc, type Status } from "../src/document/document";
import { begin, perform, redo, undo } from "../src/document/history";
import { shapeAt } from "../src/document/picking";
import {
  area,
  at,
  box,
  boxRing,
  footprint,
  label,
  path,
  RECIPE,
  ring,
  simpleRing,
  suggestion,
  workspace,
} from "./scene";

const given = {
  labels: [label(1, box(0, 0)), label(2, box(20, 0), 7)],
  footprints: [footprint(8, box(40, 0))],
  gone: [footprint(9, box(60, 0))],
  suggestions: [suggestion(3, box(0, 20)), suggestion(4, box(20, 20))],
};
const answerOf = (doc: Doc) => answerFor(doc, RECIPE);
const onAll =
  (action: (ids: string[]) => Action, status: Status): Action =>
  (doc) =>
    action(idsOf(withStatus(doc, status)))(doc);
const acceptAll = (status: Status) => onAll(accept, status);
const start = workspace(given).doc;
const after = (...actions: Action[]) => actions.reduce((doc, action) => action(doc), start);

describe("the answer", () => {
  it("holds no suggestion or footprint that nobody accepted", () => {
    expect(answerOf(start).labels.map((one) => one.label)).toEqual([1, 2]);
  });

  it("returns untouched geometry as it came, with where it came from", () => {
    const { labels } = answerOf(after(acceptAll("footprint"), accept(["suggestion-3"])));
    expect(labels.slice(2)).toEqual([
      { geometry: given.footprints[0].geometry, class_name: "house", attributes: {}, footprint: 8 },
      { geometry: given.suggestions[0].geometry, class_name: "shed", attributes: {}, suggestion: 3 },
    ]);
  });

  it("counts a deleted footprint as gone, and a deleted suggestion as rejected", () => {
    const answer = answerOf(
      after(discard(["label-1"]), discard(["label-2"]), accept(["suggestion-4"]), discard(["suggestion-4"])),
    );
    expect(answer).toEqual({ labels: [], gone: [7, 9], unsure: [], rejected: [4] });
  });

  it("takes a restored footprint back", () => {
    const { labels, gone } = answerOf(after(accept(["footprint-9"])));
    expect([labels.at(-1)?.footprint, gone]).toEqual([9, []]);
  });
});

describe("reshaping", () => {
  it("accepts a pending shape", () => {
    expect(
      answerOf(after(reshape(["suggestion-3"], () => area(boxRing(1, 21))))).labels.at(-1)?.suggestion,
    ).toBe(3);
  });

  it("is no edit when nothing moves", () => {
    expect(after(square(["footprint-8"]))).toBe(start);
  });

  it("never collapses a shape", () => {
    expect(
      after(
        reshape(["label-1"], () => area(ring(0, 0, 5, 5, 5, 5))),
        reshape(["label-1"], () => null),
      ),
    ).toBe(start);
  });
});

describe("any run of edits", () => {
  const anyId = fc.constantFrom(...idsOf(start), "new-1", "new-2");
  const anyIds = fc.uniqueArray(anyId, { minLength: 1, maxLength: 3 });
  const anyAction = fc.oneof(
    anyIds.map(accept),
    anyIds.map(discard),
    anyIds.map(square),
    anyIds.map(merge),
    anyId.map((id) => splitAlong(id, path(-5, 4, 105, 6))),
    fc.tuple(anyId, simpleRing).map(([id, corners]) => cutOut(id, area(corners))),
    fc.constant(duplicate(start.slice(0, 3), [10, 0])),
    anyIds.map((ids) => classify(ids, "shed")),
    fc.tuple(anyId, simpleRing).map(([id, corners]) => reshape([id], () => area(corners))),
    simpleRing.map((corners) => draw(area(corners), "house")),
    fc.constantFrom(acceptAll("footprint"), acceptAll("suggestion"), onAll(discard, "suggestion")),
  );

  it("can be undone to the start and redone to the end", () => {
    const pristine = JSON.stringify(start);
    fc.assert(
      fc.property(fc.array(anyAction), (actions) => {
        const end = actions.reduce(perform, begin(start));
        const undone = actions.reduce(undo, end);
        expect(JSON.stringify(undone.present)).toBe(pristine);
        expect(actions.reduce(redo, undone)).toEqual(end);
      }),
    );
  });

  it("gives each shape its own id, and has each footprint kept, gone or merged", () => {
    fc.assert(
      fc.property(fc.array(anyAction, { size: "medium" }), (actions) => {
        const doc = after(...actions, acceptAll("footprint"));
        const { labels, gone } = answerOf(doc);
        const kept = labels.flatMap((one) => one.footprint ?? []);
        const merged = withStatus(doc, "merged").map(({ from }) => from.footprint);
        expect(new Set(idsOf(doc)).size).toBe(doc.length);
        expect(new Set([...kept, ...gone, ...merged])).toEqual(new Set([7, 8, 9]));
        expect(gone.filter((id) => kept.includes(id))).toEqual([]);
      }),
    );
  });
});

describe("differences", () => {
  it("pair labels by place when their ids differ", () => {
    const original = [label(1, box(0, 0)), label(2, box(20, 0)), label(3, box(40, 0))].map(labelShape);
    const fixed = [label(4, box(0, 0)), label(5, box(21, 0)), label(6, box(60, 0))].map(labelShape);
    expect(differences(original, fixed)).toEqual({
      added: [fixed[2]],
      changed: [{ before: original[1], after: fixed[1] }],
      removed: [original[2]],
    });
  });

  it("see an edit that was put back by hand as no edit", () => {
    expect(sameWork(start, after(discard(["label-2"])))).toBe(false);
    expect(sameWork(start, after(discard(["label-2"]), accept(["label-2"])))).toBe(true);
  });
});

describe("a click", () => {
  it("picks the small shape inside a large one", () => {
    const doc = [label(1, box(0, 0, 50)), label(2, box(10, 10))].map(labelShape);
    expect([at(15, 15), at(40, 40), at(60, 60)].map((point) => shapeAt(doc, point, 1)?.id)).toEqual([
      "label-2",
      "label-1",
      undefined,
    ]);
  });
});
