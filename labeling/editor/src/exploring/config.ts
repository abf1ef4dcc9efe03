import type { Extent } from "ol/extent";

import type { Imagery } from "../hub/protocol";

/** Each list has a count for every threshold from 0% to 100%. */
export interface Curve {
  severe: number;
  found: number[];
  mistaken: number[];
  flagged: number[];
}

export interface ExplorerConfig {
  imagery: Imagery | null;
  before: Imagery | null;
  credit: string;
  extent: Extent;
  tiles: string;
  /** Tiles hold outlines from this zoom on, and bins before it. */
  outlineZoom: number;
  zonesUrl: string;
  footprintUrl: string;
  colours: string[];
  /** For the share of a bin that is severe. Null if no class is. */
  shareColours: string[] | null;
  curve: Curve | null;
}

export async function fetched<T>(url: string, signal?: AbortSignal): Promise<T> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return (await response.json()) as T;
}
