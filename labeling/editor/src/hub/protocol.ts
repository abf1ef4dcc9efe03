/** What the hub and the editor say to each other. */
import type { Position } from "geojson";

import type { Geometry } from "../geometry/outline";

export type Purpose = "map" | "review" | "audit";
export type ReviewVerdict = "accept" | "fix" | "return";
export type Verdict = ReviewVerdict | "confirm" | "overturn";

export interface Imagery {
  tiles: string;
  maxZoom: number;
  bounds: [west: number, south: number, east: number, north: number];
  credit: string;
}

export interface Recipe {
  thing: string;
  things: string;
  instructions: string;
  classes: { name: string; title: string; colour: string }[];
}

export interface EditorConfig {
  purpose: Purpose;
  task: number | null;
  claimUrl: string;
  projectUrl: string;
  csrfToken: string;
  recipe: Recipe;
  imagery: Imagery;
}

export interface Lease {
  id: string;
  url: string;
  renew_seconds: number;
}

export interface Footprint {
  id: number;
  geometry: Geometry;
}

export interface Label {
  id: number;
  geometry: Geometry;
  class_name: string;
  footprint: number | null;
}

export interface Suggestion {
  id: number;
  geometry: Geometry;
  class_name: string;
  confidence: number;
}

export interface Click {
  at: Position;
  /** Whether the place is part of the object. */
  inside: boolean;
}

export interface TraceRequest {
  clicks: readonly Click[];
  avoid: Geometry[];
  class_name: string;
}

export interface Assignment {
  lease: Lease;
  task: { id: number; geometry: Geometry; blind: boolean };
  labels: Label[];
  footprints: Footprint[];
  gone: Footprint[];
  suggestions: Suggestion[];
  neighbours: { geometry: Geometry }[];
  submission: { author: string; labels: Label[] } | null;
  review: { verdict: Verdict; comment: string; reviewer: string } | null;
}

/** Where a label came from. The hub works out its origin from these. */
export interface Provenance {
  label?: number;
  footprint?: number;
  suggestion?: number;
}

export interface Answer {
  labels: ({ geometry: Geometry; class_name: string } & Provenance)[];
  gone: number[];
  rejected: number[];
}

export interface Receipt {
  state?: "submitted" | "accepted" | "late";
}
