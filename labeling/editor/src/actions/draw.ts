import type { Action } from "../document/document";
import { geometryOf } from "../geometry/outline";
import type { Ring } from "../geometry/plane";

export function draw(id: string, ring: Ring, className: string): Action {
  return (doc) => [...doc, { id, status: "label", geometry: geometryOf([[ring]]), className, from: {} }];
}
