import { afterEach, expect, test, vi } from "vitest";

import { answerOf } from "../src/document/answer";
import type { Assignment, TraceRequest } from "../src/hub/protocol";
import { Refusal } from "../src/hub/requests";
import { nextOutline } from "../src/tools/trace";
import { box, cornersIn, label, neighbour, pointer, RECIPE, suggestion, workspace } from "./scene";

afterEach(() => vi.useRealTimers());

/** A hub that answers its nth click with squares of 10 + n and 20 + n metres, after the refusals given. */
function tracing(given: Partial<Assignment> = {}, refusals: Refusal[] = []) {
  vi.useFakeTimers();
  const asked: TraceRequest[] = [];
  const work = workspace(given, {}, (_, request) => {
    if (!request.clicks.length) return Promise.resolve({ outlines: [] });
    const refusal = refusals.shift();
    if (refusal) return Promise.reject(refusal);
    const count = asked.push(request);
    return Promise.resolve({
      outlines: [10, 20].map((side) => suggestion(side + count, box(0, 0, side + count))),
    });
  });
  work.use("trace");
  const click = async (x: number, y: number, shift = false) => {
    work.tool.click({ ...pointer(x, y), shift });
    await vi.runAllTimersAsync();
  };
  const traced = () => answerOf(work.doc, RECIPE).labels.flatMap((each) => each.suggestion ?? []);
  return { work, asked, click, traced };
}

test("a click makes a label that names its suggestion, and the others take its place in turn", async () => {
  const { work, click, traced } = tracing();
  await click(5, 5);
  expect(cornersIn(work.doc[0])).toEqual([0, 0, 11, 0, 11, 11, 0, 11]);
  expect(traced()).toEqual([11]);
  nextOutline(work);
  expect(traced()).toEqual([21]);
  nextOutline(work);
  expect(traced()).toEqual([11]);
});

test("further clicks add outside the outline and remove inside it, and undo takes one back", async () => {
  const { work, asked, click, traced } = tracing();
  await click(5, 5);
  await click(30, 5, true);
  work.undo();
  await click(8, 8, true);
  expect(asked.map(({ clicks }) => clicks.map(({ inside }) => inside))).toEqual([
    [true],
    [true, true],
    [true, false],
  ]);
  expect(asked.flatMap(({ avoid }) => avoid)).toEqual([]);
  expect(traced()).toEqual([13]);
});

test("it keeps clear of mapped shapes nearby, and replaces a suggestion under it", async () => {
  const [near, beside] = [box(15, 0), box(-12, 0)];
  const { work, asked, click } = tracing({
    labels: [label(1, near), label(2, box(90, 90))],
    neighbours: [neighbour(beside)],
    suggestions: [suggestion(7, box(1, 1, 6)), suggestion(8, box(40, 40))],
  });
  await click(5, 5);
  await click(20, 5);
  expect(asked.map(({ avoid }) => avoid)).toEqual([[near, beside]]);
  expect(answerOf(work.doc, RECIPE).rejected).toEqual([7]);
  expect(work.selected?.id).toBe("label-1");
});

test("a click is kept while the hub gets ready, and any other refusal is shown", async () => {
  const waiting = new Refusal({ detail: "Getting ready.", code: "getting_ready" });
  const { work, click, traced } = tracing({}, [
    new Refusal({ detail: "No weights.", code: "tracing_unavailable" }),
    waiting,
    waiting,
  ]);
  await click(5, 5);
  expect([work.tool.hint, traced()]).toEqual(["No weights.", []]);
  await click(5, 5);
  expect(traced()).toEqual([11]);
});

test("suggestions still arrive on a task where something was traced", async () => {
  const { work, click } = tracing();
  await click(5, 5);
  expect(work.receive([suggestion(7, box(1, 1, 6)), suggestion(8, box(40, 40))])).toBe(1);
});
