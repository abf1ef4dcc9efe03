import { element } from "../dom";
import { gettext } from "../i18n";

export const STATE_NAMES = {
  open: gettext("Open"),
  held: gettext("Being mapped"),
  submitted: gettext("Awaiting review"),
  returned: gettext("Returned"),
  accepted: gettext("Accepted"),
  unusable: gettext("Bad imagery"),
  idle: gettext("Nothing to grade"),
};

export type TaskState = keyof typeof STATE_NAMES;

export const TASK_STATES = Object.keys(STATE_NAMES) as TaskState[];

/** Drawn in a square from -10 to 10, so that no state is told by its colour alone. */
const MARKS: Record<TaskState, Path2D | null> = {
  open: null,
  held: new Path2D("M-4.5 4.5l1-3.5 5.5-5.5 2.5 2.5-5.5 5.5z"),
  submitted: new Path2D("M0-5v5l3.5 2.5"),
  returned: new Path2D("M-1.5-5l-3.5 3 3.5 3M-5-2h6a3.5 3.5 0 0 1 0 7h-2"),
  accepted: new Path2D("M-5 0.5l3.5 3.5 6.5-7.5"),
  unusable: new Path2D("M-4-4l8 8M4-4l-8 8"),
  idle: null,
};

/** The site's stylesheet owns the colours. */
export function stateColour(state: TaskState): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${state}`).trim();
}

/** The state's mark on a disc of its colour, as a picture that is cheap to stamp many times. */
export function stateBadge(state: TaskState): HTMLCanvasElement | null {
  const mark = MARKS[state];
  const canvas = element("canvas", "");
  canvas.width = canvas.height = 44;
  const pen = canvas.getContext("2d");
  if (!mark || !pen) return null;
  pen.setTransform(2, 0, 0, 2, 22, 22);
  pen.arc(0, 0, 10, 0, 2 * Math.PI);
  pen.fillStyle = stateColour(state);
  pen.fill();
  pen.strokeStyle = ["accepted", "returned", "unusable"].includes(state) ? "#ffffff" : "#17222b";
  pen.lineCap = pen.lineJoin = "round";
  pen.stroke();
  pen.lineWidth = 2;
  pen.stroke(mark);
  return canvas;
}

export function stateLegend(): HTMLElement {
  const rows = TASK_STATES.filter((state) => state !== "idle").map((state) =>
    element("li", "", stateBadge(state) ?? element("span", "map-unmarked"), STATE_NAMES[state]),
  );
  const legend = element("ul", "map-legend", ...rows);
  legend.setAttribute("aria-label", gettext("Task states"));
  return legend;
}
