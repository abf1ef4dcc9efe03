import type { Extent } from "ol/extent";
import { createXYZ } from "ol/tilegrid";

import type { Imagery } from "../hub/protocol";

/** Leaves the other connections to the tiles on show, and to submissions. */
const AT_ONCE = 2;
/** At 20 kB a tile, this is what one task may cost on a bad network. */
const MOST_TILES = 150;

/** The tiles that a map shows of this extent at this resolution. */
export function tilesOver({ tiles, maxZoom }: Imagery, extent: Extent, resolution: number): string[] {
  const grid = createXYZ({ maxZoom });
  const urls: string[] = [];
  grid.forEachTileCoord(extent, grid.getZForResolution(resolution, -1), ([z, x, y]) => {
    urls.push(tiles.replace("{z}", String(z)).replace("{x}", String(x)).replace("{y}", String(y)));
  });
  return urls;
}

/** Fetches tiles into the browser's cache, where a map finds them even with no network. */
export class Prefetcher {
  private queue: string[] = [];
  private running = 0;
  /** Holding an image keeps it decoded. */
  private held = new Map<string, HTMLImageElement>();

  /** These take the place of any that are still waiting. */
  want(urls: readonly string[]): void {
    const wanted = new Set([...new Set(urls)].slice(0, MOST_TILES));
    this.held = new Map([...this.held].filter(([url]) => wanted.has(url)));
    this.queue = [...wanted].filter((url) => !this.held.has(url));
    while (this.running < AT_ONCE && this.queue.length) void this.work();
  }

  private async work(): Promise<void> {
    this.running++;
    for (let url; (url = this.queue.shift());) {
      const image = Object.assign(new Image(), { fetchPriority: "low", src: url });
      this.held.set(url, image);
      await image.decode().catch(() => this.held.delete(url));
    }
    this.running--;
  }
}
