/** Taking a shape apart. Every piece keeps the original's origin, and with it its licence. */
import { adding, changing, figureIn, inTurn, type Action } from "../document/document";
import { sliced, without } from "../geometry/clipping";
import { areaOf, metreAt, type Figure } from "../geometry/figure";
import { splitAt } from "../geometry/lines";
import type { Point } from "../geometry/plane";
import { withFigure } from "./reshape";

/** Less is the tip of a corner that a cut happened to graze. */
const CRUMB_M2 = 0.05;

const SCRAP_SHARE = 0.1;

const isPiece = (area: Figure) => areaOf(area) > CRUMB_M2 * metreAt(area) ** 2;

function replacing(id: string, piecesOf: (figure: Figure) => Figure[]): Action {
  return (doc) => {
    const shape = doc.find((one) => one.id === id);
    const [first, ...rest] = shape ? piecesOf(figureIn(shape)).map((piece) => withFigure(shape, piece)) : [];
    return first && first !== shape
      ? inTurn(
          changing([id], () => first),
          adding(rest),
        )(doc)
      : doc;
  };
}

const ifSeveral = (pieces: Figure[], of: Figure) => (pieces.length > of.parts.length ? pieces : []);

export function splitAlong(id: string, line: Figure): Action {
  return replacing(id, (area) => ifSeveral(sliced(area, line).filter(isPiece), area));
}

export function splitLine(id: string, at: Point): Action {
  return replacing(id, (line) => ifSeveral(splitAt(line, at), line));
}

/** Makes a hole or, across a wall, a notch. */
export function cutOut(id: string, hole: Figure): Action {
  return replacing(id, (area) => {
    const pieces = without(area, hole).filter(isPiece);
    const left = pieces.reduce((sum, piece) => sum + areaOf(piece), 0);
    return areaOf(area) - left > CRUMB_M2 ? pieces : [];
  });
}

/** Takes away what lies under another shape. Of the pieces that this leaves, only scraps are dropped. */
export function trim(id: string, other: Figure): Action {
  return replacing(id, (area) => {
    const pieces = without(area, other).sort((a, b) => areaOf(b) - areaOf(a));
    return pieces.filter((piece) => areaOf(piece) >= SCRAP_SHARE * areaOf(pieces[0]));
  });
}
