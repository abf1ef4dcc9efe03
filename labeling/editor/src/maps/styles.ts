/** How shapes look. Each state has its own line as well as its own colour; the template's legend matches. */
import { asArray } from "ol/color";
import { Circle, Fill, RegularShape, Stroke, Style, Text } from "ol/style";

import type { Shape } from "../document/document";
import { written } from "../document/numbers";
import type { Recipe } from "../hub/protocol";

const FONT = "bold 15px system-ui, sans-serif";
const INK = "#17222b";
const FOOTPRINT = "#4dd8ff";
const SUGGESTION = "#ff7bf0";
const ALARM = "#ff5147";
const LATE = "#ffa64d";
const ANSWER = "#7dff8a";

const stroke = (color: string, width: number, lineDash?: number[]) => new Stroke({ color, width, lineDash });
const fill = (color: string, alpha = 1) => new Fill({ color: [...asArray(color).slice(0, 3), alpha] });

/** A dark casing keeps a line readable on pale roofs and dark trees alike. */
function cased(colour: string, width: number, tint: number, dash?: number[]): Style[] {
  return [
    new Style({
      stroke: stroke("rgba(0, 0, 0, 0.55)", width + 2, dash),
      fill: tint ? fill(colour, tint) : undefined,
    }),
    new Style({ stroke: stroke(colour, width, dash), zIndex: 1 }),
  ];
}

function dot(radius: number, colour: string, rim = INK): Style {
  return new Style({
    image: new Circle({ radius, fill: fill(colour), stroke: stroke(rim, 1.5) }),
    zIndex: 3,
  });
}

function lettering(text: string, colour: string): Style {
  return new Style({
    text: new Text({ text, font: FONT, fill: fill(colour), stroke: stroke(INK, 4), overflow: true }),
    zIndex: 4,
  });
}

function badge(sign: string, colour: string): Style[] {
  const text = new Text({ text: sign, font: FONT, fill: fill("#ffffff"), offsetY: 1 });
  return [dot(10, colour, "#ffffff"), new Style({ text, zIndex: 4 })];
}

export const styles = {
  outside: new Style({ fill: fill("#0b1116", 0.45) }),
  border: cased("#ffffff", 1.5, 0),
  neighbour: new Style({ stroke: stroke("rgba(255, 255, 255, 0.75)", 1.25) }),
  selected: new Style({ stroke: stroke("#ffffff", 1.5), fill: fill("#ffffff", 0.16), zIndex: 2 }),
  sketch: cased("#ffffff", 2, 0.12),
  corner: dot(4.5, "#ffffff"),
  chosenCorner: dot(7, ALARM, "#ffffff"),
  midpoint: dot(3, "#ffffff"),
  snapped: new Style({ image: new Circle({ radius: 9, stroke: stroke("#7dff8a", 3) }), zIndex: 3 }),
  turner: [
    dot(9, "#ffffff"),
    new Style({ text: new Text({ text: "↻", font: FONT, fill: fill(INK) }), zIndex: 4 }),
  ],
  fault: badge("!", "#c4281f"),
  warning: [
    new Style({
      image: new RegularShape({ points: 3, radius: 12, fill: fill("#ffc933"), stroke: stroke(INK, 1.5) }),
      zIndex: 3,
    }),
    new Style({
      text: new Text({ text: "!", font: "bold 12px system-ui, sans-serif", fill: fill(INK) }),
      zIndex: 4,
    }),
  ],
  late: cased(LATE, 1.5, 0, [10, 4, 2, 4]),
  answer: cased(ANSWER, 2, 0, [6, 5]),
  // Thin and unfilled, because what is under it is the very thing to judge.
  graded: cased("#ffffff", 1.5, 0, [7, 5]),
  original: cased("#ffffff", 1.5, 0, [3, 5]),
  added: badge("+", "#00795a"),
  changed: badge("~", "#1b62b5"),
  removed: badge("−", "#c4281f"),
  absent: cased(ALARM, 2, 0.15, [3, 5]),
};

export const remarkStyles = {
  right: badge("✓", "#00795a"),
  off: badge("~", "#1b62b5"),
  missed: badge("?", "#c4281f"),
  extra: badge("×", "#c4281f"),
};

export const pinStyle = (number: number): Style[] => badge(String(number), "#6a2c91");

/** A ring, so that the corner shows through it, with its number beside it. */
export function numberedSpot(number: number): Style[] {
  const text = new Text({
    text: String(number),
    font: FONT,
    fill: fill("#ffffff"),
    stroke: stroke(INK, 4),
    offsetX: 15,
    offsetY: -13,
  });
  const ring = (colour: string, width: number) =>
    new Style({ image: new Circle({ radius: 8, stroke: stroke(colour, width) }) });
  return [ring(INK, 5), ring("#ffffff", 2.5), new Style({ text })];
}

export const shapeStyles = {
  footprint: cased(FOOTPRINT, 2, 0.06, [8, 6]),
  // Beads on a thread: dots alone run together where roofs touch.
  suggestion: [
    ...cased(SUGGESTION, 1, 0.06),
    new Style({ stroke: stroke(SUGGESTION, 3.5, [0.1, 9]), zIndex: 1 }),
  ],
  gone: [...cased(ALARM, 1, 0), lettering("×", ALARM)],
  unsure: [...cased("#ffffff", 1, 0), lettering("?", "#ffffff")],
  rejected: [],
  merged: [],
};

export function shapeStyler({ classes, shape }: Recipe): (shape: Shape) => Style[] {
  const byClass = new Map(
    classes.map(({ name, title, colour }, index) => {
      // Yes and no are better told by their letters than by their keys.
      const sign =
        shape === "grade" && classes.length === 2 && classes[0].title[0] !== classes[1].title[0]
          ? title[0]
          : String(index + 1);
      const number = classes.length > 1 ? [lettering(sign, "#ffffff")] : [];
      return [
        name,
        [
          ...cased(colour, shape === "line" ? 3 : 1.75, shape === "grade" || shape === "area" ? 0.3 : 0.1),
          ...number,
        ],
      ];
    }),
  );
  // With many islands and inlets, only a fill shows which side of an edge is meant.
  const suggestedArea = [...shapeStyles.suggestion, ...cased(SUGGESTION, 1, 0.25)];
  return ({ status, className, value }) => {
    if (status === "suggestion" && shape === "area") return suggestedArea;
    if (status !== "label") return shapeStyles[status];
    const style = byClass.get(className) ?? styles.sketch;
    return value === undefined ? style : [...style, lettering(written(value), "#ffffff")];
  };
}
