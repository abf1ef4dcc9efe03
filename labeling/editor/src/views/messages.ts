import { byId, setText } from "../dom";
import { SignedOut, type Unreachable } from "../hub/requests";
import { gettext, ngettext } from "../i18n";
import type { Prompt, Reply } from "../work/screen";

const TOAST_MS = 4000;
let toastTimer: number | undefined;

export function announce(message: string): void {
  const toast = byId("toast");
  toast.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MS);
}

export function prompt({ text, yes, other, field, needsText = false }: Prompt): Promise<Reply | null> {
  const [dialog, input] = [byId<HTMLDialogElement>("prompt"), byId<HTMLInputElement>("prompt-input")];
  byId("prompt-text").textContent = text;
  byId("prompt-yes").textContent = yes;
  byId("prompt-other").textContent = other ?? "";
  byId("prompt-other").hidden = !other;
  byId("prompt-label").textContent = field ?? "";
  byId("prompt-field").hidden = !field;
  [input.value, input.required, dialog.returnValue] = ["", needsText, ""];
  dialog.showModal();
  return new Promise((resolve) => {
    const reply = () => {
      const [choice, text] = [dialog.returnValue, input.value.trim()];
      resolve((choice === "yes" || choice === "other") && (text || !needsText) ? { choice, text } : null);
    };
    dialog.addEventListener("close", reply, { once: true });
  });
}

export function showTrouble(cause: Unreachable | null, waiting: number): void {
  const unsent = waiting
    ? ngettext(
        "%(count)s answer is waiting to be sent.",
        "%(count)s answers are waiting to be sent.",
        waiting,
      )
    : gettext("You can keep working.");
  setText(byId("trouble-text"), cause ? `${cause.message} ${unsent}` : "");
  byId("trouble").classList.toggle("quiet", !cause);
  byId("trouble-sign-in").hidden = !(cause instanceof SignedOut);
}
