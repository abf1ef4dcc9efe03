import ImageTile from "ol/source/ImageTile";

import { fetched, type ExplorerConfig } from "./config";
import { paintBins, paintOutlines, PIXELS, type Bins, type Outlines } from "./painting";

export interface Look {
  threshold: number;
  /** Whose grades to show: "people", "model", or blank for all. */
  source: string;
}

/** Each tile is painted once, so a pan only moves pictures. */
export class GradeSource extends ImageTile {
  constructor(
    private readonly config: ExplorerConfig,
    look: Look,
  ) {
    super({ tileSize: PIXELS, maxZoom: 24, transition: 0 });
    this.show(look);
    this.setState("ready");
  }

  private shown = 0;

  /** Under a new key, the old tiles stay until the new ones are ready, and failed ones are asked for again. */
  show(look: Look): void {
    this.setLoader((z: number, x: number, y: number) => this.painted(z, x, y, look));
    this.setKey(String(this.shown++));
  }

  private async painted(z: number, x: number, y: number, look: Look): Promise<HTMLCanvasElement> {
    const { tiles, outlineZoom, colours, shareColours } = this.config;
    // Outlines are the same at every threshold, so the slider finds them in the browser's cache.
    const query = `&source=${look.source}` + (z < outlineZoom ? `&threshold=${look.threshold}` : "");
    const tile = await fetched<Outlines | Bins>(tiles.replace("{z}/{x}/{y}", `${z}/${x}/${y}`) + query);
    const canvas = document.createElement("canvas");
    const scale = Math.min(2, devicePixelRatio);
    canvas.width = canvas.height = tile.shades.length ? Math.round(PIXELS * scale) : 1;
    const brush = canvas.getContext("2d");
    if (!brush) return canvas;
    brush.scale(scale, scale);
    if ("bins" in tile) paintBins(brush, tile, shareColours ?? colours);
    else paintOutlines(brush, tile, colours, look.threshold);
    return canvas;
  }
}
