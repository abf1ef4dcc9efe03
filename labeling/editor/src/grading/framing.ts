/** How much ground to show. */
import { boundsOfAll } from "../actions/transform";
import { figureIn, type Doc } from "../document/document";
import { boundsOf, metreAt, type Bounds, type Figure } from "../geometry/figure";

/** On each side, as a share of the thing's width. Around a building, debris and water tell a great deal. */
const ROOM = { thing: 0.6, ground: 0.125, task: 0.075 };
const LEAST_METRES = 30;
/** Anything wider is ground, such as a district, where only what is inside matters. */
const WIDEST_THING_METRES = 200;
/** A thing narrower than this share of the whole is a speck among the others. */
const SPECK = 1 / 80;

const widthOf = ([west, south, east, north]: Bounds) => Math.max(east - west, north - south);

function padded([west, south, east, north]: Bounds, share: number, least = 0): Bounds {
  const [x, y] = [east - west, north - south].map((side) => Math.max(share * side, (least - side) / 2));
  return [west - x, south - y, east + x, north + y];
}

export const isGround = (figure: Figure, isCell: boolean): boolean =>
  isCell || widthOf(boundsOf(figure)) > WIDEST_THING_METRES * metreAt(figure);

export function frameOf(figure: Figure, isCell: boolean): Bounds {
  if (isGround(figure, isCell)) return padded(boundsOf(figure), ROOM.ground);
  return padded(boundsOf(figure), ROOM.thing, LEAST_METRES * metreAt(figure));
}

export const frameOfAll = (doc: Doc): Bounds => padded(boundsOfAll(doc), ROOM.task);

/** Whether a map of them all would show most as specks. */
export function isScattered(doc: Doc): boolean {
  const least = SPECK * widthOf(boundsOfAll(doc));
  return doc.filter((shape) => widthOf(boundsOf(figureIn(shape))) < least).length > doc.length / 2;
}
