/** What the hub and the editor say to each other. */
import type { Position } from "geojson";

import type { Geometry } from "../geometry/figure";

export type Purpose = "map" | "review" | "audit";
export type ReviewVerdict = "accept" | "fix" | "return" | "escalate";
export type Verdict = ReviewVerdict | "confirm" | "overturn";
export type Origin = "drawn" | "suggested" | "edited" | "imported";
export type Attributes = Readonly<Record<string, string | number>>;

export interface Imagery {
  tiles: string;
  maxZoom: number;
  bounds: [west: number, south: number, east: number, north: number];
  credit: string;
}

/** What a grade is, if it is a number. */
export interface Quantity {
  unit: string;
  least: number | null;
  most: number | null;
}

export interface Recipe {
  shape: "outline" | "line" | "area" | "grade";
  /** What is graded is the cells of a grid. */
  cells: boolean;
  number?: Quantity | null;
  thing: string;
  things: string;
  instructions: string;
  classes: { name: string; title: string; colour: string }[];
  attributes: { name: string; title: string; values: { name: string; title: string }[] }[];
}

/** What any task is shown with, a practice task too. */
export interface WorkConfig {
  purpose: Purpose;
  recipe: Recipe;
  hasModel?: boolean;
  imagery: Imagery;
  before?: Imagery | null;
}

/** A project on a table alone has no imagery. */
export type GradingConfig = Omit<WorkConfig, "imagery"> & { imagery: Imagery | null };

export interface EditorConfig extends WorkConfig {
  task: number | null;
  user: number;
  claimUrl: string;
  /** With 0 for the submission's id. */
  disputeUrl: string;
  projectUrl: string;
}

export interface Lease {
  id: string;
  url: string;
  renew_seconds: number;
}

export interface Footprint {
  id: number;
  /** A table's row has none, nor have its label and its task. */
  geometry: Geometry | null;
  attributes: Attributes;
}

/** What a grader is shown of a footprint, beside the imagery. */
export interface Details {
  footprint: number;
  name: string;
  columns: [name: string, value: unknown][];
  photos: string[];
}

export interface Label {
  id: number;
  geometry: Geometry | null;
  class_name: string;
  value?: number | null;
  attributes: Attributes;
  origin: Origin;
  footprint: number | null;
}

export interface Suggestion {
  id: number;
  geometry: Geometry;
  /** The one that it grades. */
  footprint?: number | null;
  class_name: string;
  value?: number | null;
  confidence: number;
}

export interface Submission {
  kind: string;
  author: string | null;
  labels: Label[];
  gone: number[];
  unsure: number[];
  comment: string;
}

export interface Question {
  key: string;
  task: number;
  author: string | null;
  text: string;
  about: Geometry | null;
  answer: string;
  answered_by: string | null;
}

/** A comment on one shape. */
export interface Pin {
  at: Position;
  text: string;
}

/** A review of the mapper's own work. */
export interface Feedback {
  id: number;
  task: number;
  submission: number;
  summary: string;
  comment: string;
  pins: Pin[];
  can_dispute: boolean;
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
  unsure: Footprint[];
  details: Details[];
  suggestions: Suggestion[];
  neighbours: { geometry: Geometry; kind: "label" | "footprint" }[];
  other_tasks: Geometry[];
  can_split: boolean;
  questions: Question[];
  feedback: Feedback[];
  announcements: string[];
  can_leave_work: boolean;
  notes: string[];
  late: Submission[];
  votes: Submission[];
  submission: Submission | null;
  review: { verdict: Verdict; comment: string; pins: Pin[]; reviewer: string | null } | null;
}

export type Renewal = Pick<Assignment, "suggestions" | "questions" | "feedback" | "announcements">;

/** Where a label came from. The hub works out its origin from these. */
export interface Provenance {
  label?: number;
  footprint?: number;
  suggestion?: number;
}

export interface Answer {
  labels: ({ geometry?: Geometry; class_name: string; value?: number; attributes?: object } & Provenance)[];
  gone: number[];
  unsure: number[];
  rejected: number[];
}

export interface Receipt {
  state?: "submitted" | "accepted" | "late" | "unusable" | "divided" | "unfinished";
}

/** The body of any refusal. */
export interface Objection {
  detail: string;
  code?: string;
  /** Which of the submitted labels is at fault. */
  index?: number;
  /** Those that lack an answer. */
  footprints?: number[];
}

/** An assignment with nothing in it but its ground. */
export function emptyAssignment(geometry: Geometry): Assignment {
  const lists = { labels: [], footprints: [], gone: [], unsure: [], suggestions: [], neighbours: [] };
  return {
    lease: { id: "", url: "", renew_seconds: 0 },
    task: { id: 0, geometry, blind: false },
    ...{ ...lists, other_tasks: [], questions: [], late: [], votes: [], details: [] },
    ...{ feedback: [], announcements: [], notes: [], can_leave_work: false },
    ...{ can_split: false, submission: null, review: null },
  };
}
