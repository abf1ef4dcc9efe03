/** Paints the tiles of `training.explorer.tiles`. People's grades are solid, and the model's hollow. */

export const PIXELS = 512;
const UNITS = 1024;
const BINS = 32;
const INK = "#10171d";
/** A footprint this wide has room for the number of its class. */
const NUMBERED_PX = 20;
/** From this shade on, a ramp needs a light edge to show on dark ground. */
const FIRST_DARK = 3;
const NOT_ASSESSED = -1;

export interface Outlines {
  shades: number[];
  people: number[];
  /** The highest threshold at which it is severe. */
  severity: number[];
  /** From its first corner to its interior point. */
  middles: number[];
  rings: number[];
  corners: number[];
  steps: number[];
}

export interface Bins {
  bins: number[];
  shades: number[];
  people: number[];
  /** The severe footprints or, if no class is severe, the assessed ones. */
  counts: number[];
  /** Most of its footprints are not assessed. */
  gaps: number[];
}

type Brush = CanvasRenderingContext2D;

function stroke(brush: Brush, colour: string, width: number): void {
  Object.assign(brush, { strokeStyle: colour, lineWidth: width });
  brush.stroke();
}

function fill(brush: Brush, colour: string, opacity = 1): void {
  Object.assign(brush, { fillStyle: colour, globalAlpha: opacity });
  brush.fill("evenodd");
  brush.globalAlpha = 1;
}

function colourIn(brush: Brush, colour: string, isPeoples: boolean, opacity: number): void {
  if (isPeoples) {
    fill(brush, colour, opacity);
    return stroke(brush, INK, 1);
  }
  stroke(brush, INK, 3.5);
  stroke(brush, colour, 2);
}

function disc(brush: Brush, x: number, y: number, radius: number): void {
  brush.beginPath();
  brush.arc(x, y, radius, 0, 2 * Math.PI);
}

function cross(brush: Brush, x: number, y: number, reach: number): void {
  brush.beginPath();
  for (const side of [-reach, reach]) {
    brush.moveTo(x - reach, y - side);
    brush.lineTo(x + reach, y + side);
  }
  stroke(brush, INK, 3);
  stroke(brush, "#fff", 1.25);
}

function mark(brush: Brush, x: number, y: number, width: number, shade: number, isSevere: boolean): void {
  if (shade === NOT_ASSESSED) return cross(brush, x, y, Math.min(5, width / 4));
  const isNumbered = width >= NUMBERED_PX;
  if (isSevere) {
    const reach = isNumbered ? 11 : 4.5;
    brush.beginPath();
    brush.moveTo(x, y - 1.2 * reach);
    brush.lineTo(x + reach, y + 0.6 * reach);
    brush.lineTo(x - reach, y + 0.6 * reach);
    brush.closePath();
    fill(brush, "#fff");
    stroke(brush, INK, 1);
  }
  if (!isNumbered) return;
  Object.assign(brush, { strokeStyle: INK, lineWidth: 3, fillStyle: isSevere ? INK : "#fff" });
  if (!isSevere) brush.strokeText(String(shade + 1), x, y + 4);
  brush.fillText(String(shade + 1), x, y + 4);
}

export function paintOutlines(brush: Brush, tile: Outlines, colours: string[], threshold: number): void {
  Object.assign(brush, { lineJoin: "round", font: "bold 11px system-ui, sans-serif", textAlign: "center" });
  const scale = PIXELS / UNITS;
  const marks: [number, number, number][] = [];
  let [x, y, ring, step] = [0, 0, 0, 0];
  tile.shades.forEach((shade, index) => {
    const middle = (axis: number) => (tile.steps[step + axis] + tile.middles[2 * index + axis]) * scale;
    const [middleX, middleY] = [x + middle(0), y + middle(1)];
    let [west, east] = [Infinity, -Infinity];
    brush.beginPath();
    for (const end = ring + tile.rings[index]; ring < end; ring++) {
      for (let corner = 0; corner < tile.corners[ring]; corner++) {
        x += tile.steps[step++] * scale;
        y += tile.steps[step++] * scale;
        [west, east] = [Math.min(west, x), Math.max(east, x)];
        if (corner) brush.lineTo(x, y);
        else brush.moveTo(x, y);
      }
    }
    if (shade === NOT_ASSESSED) stroke(brush, "#fff", 1);
    else
      colourIn(
        brush,
        colours[shade],
        Boolean(tile.people[index]),
        east - west > 3 * NUMBERED_PX ? 0.5 : 0.85,
      );
    marks.push([middleX, middleY, east - west]);
  });
  marks.forEach((place, index) =>
    mark(brush, ...place, tile.shades[index], tile.severity[index] >= threshold),
  );
}

/** A bin with nothing to count is a small dot, so that ground found unharmed differs from empty ground. */
export function paintBins(brush: Brush, tile: Bins, colours: string[]): void {
  const side = PIXELS / BINS;
  tile.bins.forEach((bin, index) => {
    const [x, y] = [((bin % BINS) + 0.5) * side, (Math.floor(bin / BINS) + 0.5) * side];
    const count = tile.counts[index];
    if (count) {
      disc(brush, x, y, Math.min(side / 2 - 1.5, 2.75 + 0.65 * Math.log2(count)));
      fill(brush, colours[tile.shades[index]]);
      stroke(brush, tile.shades[index] < FIRST_DARK ? INK : "#fff", 1);
      // Hollow ones would be too faint to show where the damage is, so the model's have only a small hole.
      if (!tile.people[index]) {
        disc(brush, x, y, 1.25);
        fill(brush, INK);
      }
    } else if (!tile.gaps[index]) {
      disc(brush, x, y, 1.75);
      colourIn(brush, "#9fd6f5", true, 1);
    }
    if (tile.gaps[index]) cross(brush, x + (count && 4), y - (count && 4), 2.5);
  });
}
