import type { Command } from "../commands/command";
import type { Workspace } from "../work/workspace";

const HIDE_KEY = "H";
/** The next task opens at once, so a key that bounces would hand it in unseen. */
const BOUNCE_MS = 400;

function chordOf(event: KeyboardEvent): string {
  // The key's place stands in where the layout has no Latin letters, or needs Shift for digits.
  const placed = /^(?:Key|Digit)(\w)$/.exec(event.code)?.[1];
  const isForeign = event.key.length === 1 && /[^ -~]/.test(event.key);
  const key = placed && (isForeign || (/\d/.test(placed) && !event.shiftKey)) ? placed : event.key;
  const isLetter = /^[a-z]$/i.test(key);
  const modifiers = [
    (event.ctrlKey || event.metaKey) && "Mod",
    event.altKey && "Alt",
    (isLetter || key.startsWith("Arrow")) && event.shiftKey && "Shift",
  ];
  return [...modifiers, isLetter ? key.toUpperCase() : key].filter(Boolean).join("+");
}

function belongsToTarget(chord: string, target: EventTarget | null): boolean {
  if (target instanceof HTMLTextAreaElement) return chord !== "Mod+Enter";
  if (target instanceof HTMLInputElement && chord.includes("Arrow")) return true;
  if (target instanceof HTMLInputElement && target.type === "text" && /^(-|Backspace)$/.test(chord))
    return !target.readOnly;
  if (chord === "Mod+C" && getSelection()?.toString()) return true;
  return chord === "Enter" && target instanceof Element && target.matches("button, a, summary");
}

/** `current` returns null while keys should do nothing. */
export function listenForKeys(commands: readonly Command[], current: () => Workspace | null): void {
  let handedInAt = -Infinity;
  let holding: Workspace | null = null;
  const letGo = () => {
    holding?.hide(false);
    holding = null;
  };

  document.addEventListener("keydown", (event) => {
    const work = current();
    const chord = chordOf(event);
    if (event.repeat && event.key === "Enter" && !work) event.preventDefault();
    if (!work || belongsToTarget(chord, event.target)) return;
    if (chord === HIDE_KEY) {
      event.preventDefault();
      holding = work;
      return work.hide(true);
    }
    const command = commands.find((one) => one.keys?.includes(chord) && one.available?.(work) !== false);
    if (!command) return;
    event.preventDefault();
    if ((event.repeat && !command.repeats) || (command.final && event.timeStamp - handedInAt < BOUNCE_MS))
      return;
    if (command.final) handedInAt = event.timeStamp;
    command.run(work);
  });
  document.addEventListener("keyup", (event) => chordOf(event).endsWith(HIDE_KEY) && letGo());
  window.addEventListener("blur", letGo);
}
