import { byId, element } from "../dom";
import { keyName } from "./buttons";
import type { Slot } from "./stage";

/** Fills the help dialog, with a section for each topic and a row for each of its keys. */
export function listKeys(slots: readonly Slot[]): void {
  const topics = new Map<string, Map<string, Set<string>>>();
  for (const { topic, commands } of slots) {
    for (const { label, keys: [key] = [], unlisted } of commands) {
      if (!key || unlisted) continue;
      const rows = topics.get(topic) ?? new Map<string, Set<string>>();
      topics.set(topic, rows.set(key, (rows.get(key) ?? new Set<string>()).add(label)));
    }
  }
  const row = ([key, labels]: [string, Set<string>]) =>
    element(
      "div",
      "",
      element("dt", "", element("kbd", "", keyName(key))),
      element("dd", "", [...labels].join(" / ")),
    );
  const sections = [...topics].map(([topic, rows]) =>
    element("section", "", element("h3", "", topic), element("dl", "", ...[...rows].map(row))),
  );
  byId("key-list").prepend(...sections);
}
