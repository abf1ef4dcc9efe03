/** Every sentence that the scripts show. The rest of the editor's wording is in its template. */
import type { Recipe, ReviewVerdict } from "./hub/protocol";

const count = (number: number, one: string, many: string) => `${number} ${number === 1 ? one : many}`;
const things = (number: number, recipe: Recipe) => count(number, recipe.thing, recipe.things);
const footprints = (number: number) => count(number, "footprint", "footprints");
const suggestions = (number: number) => count(number, "suggestion", "suggestions");

export const strings = {
  commands: {
    select: "Select",
    rectangle: "Rectangle",
    polygon: "Outline",
    trace: "Trace",
    nextOutline: "Another outline",
    amend: "Add or remove part",
    undo: "Undo",
    redo: "Redo",
    next: "Next",
    previous: "Previous",
    hide: "Hide",
    fit: "Fit task",
    zoomIn: "Zoom in",
    zoomOut: "Zoom out",
    finish: "Finish outline",
    takeBack: "Undo corner",
    cancel: "Cancel",
    deselect: "Deselect",
    accept: "Accept",
    reject: "Reject",
    keep: "Keep",
    markGone: "Mark as gone",
    restore: "Restore",
    delete: "Delete",
    removeCorner: "Remove corner",
    square: "Square",
    keepAll: "Keep all",
    acceptAll: "Accept all",
    rejectAll: "Reject all",
    showProblem: "Show me",
    help: "Keys",
    giveBack: "Give back",
  },

  keyNames: { Mod: "Ctrl", Escape: "Esc" } as Record<string, string>,

  hints: {
    rectangle: [
      "Click one corner of the roof.",
      "Click the next corner along the same wall.",
      "Click anywhere on the opposite wall.",
    ],
    polygon: {
      start: "Click one corner of the roof.",
      next: "Click the next corner.",
      close: "Click the next corner, or the first one again to finish.",
    },
    trace: {
      start: "Click the middle of a roof, and the model outlines it.",
      next: "Click the next roof. If this one is wrong, try another outline, or add or remove a part.",
      amend: "Click outside the outline to add that part, or inside it to remove that part.",
      nothing: "The model finds nothing there. Click nearer the middle of the roof, or draw it yourself.",
    },
    selected: {
      label: "Drag a corner to move it, a small dot to add one, or the shape itself.",
      footprint: "Is it still there? Keep it, drag its corners to fix it, or mark it as gone.",
      suggestion: "The model suggests this one. Accept it, drag its corners to fix it, or reject it.",
      gone: "This footprint is marked as gone.",
      rejected: "",
    },
    corner: "Drag this corner, or remove it.",
    hidden: "Shapes are hidden.",
    footprints: "Check the dashed footprints: click one, or press Next.",
    suggestions: "Check the dotted suggestions: click one, or press Next.",
    empty: (recipe: Recipe) =>
      `Choose Rectangle or Outline, and trace each ${recipe.thing} in the bright area.`,
    more: (recipe: Recipe) => `Trace any ${recipe.things} that are missing, then submit.`,
    review: "Compare the shapes with the imagery. Fix small faults yourself, then give your verdict.",
    audit: "Compare the shapes with the imagery, and judge the validator's verdict.",
  },

  task: (id: number | string) => `Task ${id}`,
  outlined: (number: number, recipe: Recipe) => `${things(number, recipe)} outlined`,
  footprintsLeft: (number: number) => `${footprints(number)} to check`,
  suggestionsLeft: (number: number) => `${suggestions(number)} to check`,
  confidence: (share: number) => `${Math.round(share * 100)}% sure`,
  problems: (number: number) => `${count(number, "problem", "problems")} to fix`,
  selfCrossing: "An outline crosses itself. Move or remove a corner at the red mark.",
  mappedBy: (author: string) => `Mapped by ${author}`,
  returnedBy: (reviewer: string) => `${reviewer} returned this task`,
  reviewedBy: (reviewer: string, verdict: ReviewVerdict) =>
    ({
      accept: `${reviewer} accepted this task`,
      fix: `${reviewer} fixed this task`,
      return: `${reviewer} returned this task`,
    })[verdict],
  differences: (added: number, changed: number, removed: number) =>
    [added && `${added} added (+)`, changed && `${changed} changed (~)`, removed && `${removed} removed (−)`]
      .filter(Boolean)
      .join(", "),

  endings: {
    submit: "Submit",
    nothingHere: "Nothing here",
    accept: "Accept",
    fix: "Save fix",
    return: "Return",
    confirm: "Confirm",
    overturn: "Overturn",
    overturnWithEdits: "Overturn with my edits",
  },
  overturning: {
    accept: "Overturning sends this task back to be mapped again.",
    fix: "Overturning drops the fix and accepts the mapper's original.",
    return: "Overturning accepts the mapper's original.",
    edited: "Overturning accepts your edited shapes. Undo them to confirm instead.",
  },
  obstacles: {
    drawing: "Finish or cancel the shape that you are drawing first.",
    footprints: (number: number) =>
      `${footprints(number)} still to check. Keep, fix or mark each as gone first.`,
    comment: "Write a comment first, so that they know what to do better.",
  },
  questions: {
    empty: (recipe: Recipe) => ({
      text: `Are there no ${recipe.things} at all in this task?`,
      yes: "Yes, nothing here",
    }),
    suggestions: (number: number) => ({
      text: `${suggestions(number)} not answered. Only those that you accept are submitted.`,
      yes: "Submit without them",
    }),
    dropEdits: { text: "Returning the task drops your edits.", yes: "Return without my edits" },
    giveBack: { text: "Giving the task back drops your edits.", yes: "Give back and drop them" },
  },
  done: {
    submitted: "Submitted for review. Thank you!",
    accepted: "Submitted and accepted. Thank you!",
    late: "Someone else took that task, so your work is kept beside theirs.",
    accept: "Task accepted.",
    fix: "Fix saved.",
    return: "Task returned with your comment.",
    confirm: "Review confirmed.",
    overturn: "Review overturned.",
  },
  draftRestored: "Your unsent work is back.",
  draftUnsaved: "This browser cannot keep a draft, so do not reload before you submit.",
  suggestionsArrived: (number: number) => `The model has ${suggestions(number)} for this task.`,

  nothingToDo: { map: "Nothing left to map", review: "Nothing to review", audit: "Nothing to audit" },
  taskUnavailable: "That task is not available",
  cannotLoad: "The task could not be loaded",
  tryAgain: "Try again",
  anotherTask: "Take another task",
  offline: "The hub cannot be reached. Nothing is lost: check the connection and try again.",
  hubFailed: "The hub ran into an error. Nothing is lost: try again in a moment.",
  refused: (status: number) => `The hub refused that (status ${status}).`,

  taskStates: {
    open: "Open",
    held: "Being mapped",
    submitted: "Awaiting review",
    returned: "Returned",
    accepted: "Accepted",
  },
  taskLegend: "Task states",
  tasksUnavailable: "The tasks could not be loaded. Trying again…",

  area: {
    draw: "Draw area",
    clear: "Clear",
    empty: "No area is drawn.",
    drawing: "Click each corner, then the first one again to finish.",
    drawn: "Drag a corner or an edge to adjust the area, or draw another.",
  },
};
