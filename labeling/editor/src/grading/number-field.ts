import { decimalMark, limitsOf, written } from "../document/numbers";
import { button, byId, setText } from "../dom";
import type { Quantity } from "../hub/protocol";
import { gettext } from "../i18n";
import type { Workspace } from "../work/workspace";

/** Where a number is typed. A phone's own keyboard would cover the imagery, so it has keys of its own. */
export class NumberField {
  private readonly input = byId<HTMLInputElement>("number");
  private work: Workspace | null = null;
  private shownId?: string;

  constructor(private readonly quantity: Quantity) {
    this.input.addEventListener("input", () => this.work?.type(this.input.value));
    // A look around the map takes the focus, and the next digit must not be lost for it.
    byId("frame").addEventListener("keydown", ({ key }) => /^[\d.,]$/.test(key) && this.focus());
    const signs = (quantity.least ?? -1) < 0 ? ["-"] : [];
    const keys = [..."12345", decimalMark(), ..."67890"].map((key) => this.key(key, (text) => text + key));
    const erase = this.key("⌫", (text) => text.slice(0, -1));
    erase.setAttribute("aria-label", gettext("Erase a digit"));
    const turn = (text: string) => (text.startsWith("-") ? text.slice(1) : `-${text}`);
    byId("keypad").append(...keys, erase);
    this.input.before(...signs.map(() => this.key("±", turn)));
  }

  show(work: Workspace): void {
    const { selected, typed, notice } = (this.work = work);
    const saved = selected?.status === "label" && selected.value !== undefined ? written(selected.value) : "";
    const text = typed ?? saved;
    if (this.input.value !== text || selected?.id !== this.shownId) {
      this.input.value = text;
      // What is typed next takes the place of a saved number.
      if (typed === null && document.activeElement === this.input) this.input.select();
    }
    this.shownId = selected?.id;
    this.input.readOnly = !selected;
    this.input.setAttribute("aria-invalid", String(notice !== null));
    setText(byId("number-note"), notice ?? limitsOf(this.quantity));
  }

  focus(): void {
    this.input.focus({ preventScroll: true });
    if (this.work?.typed === null) this.input.select();
  }

  private key(face: string, edit: (text: string) => string): HTMLButtonElement {
    return button("button number-key", () => this.work?.type(edit(this.work.typed ?? "")), face);
  }
}
