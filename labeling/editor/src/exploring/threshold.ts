import { byId, setText } from "../dom";
import type { Curve } from "./config";

const language = document.documentElement.lang;
const percent = new Intl.NumberFormat(language, { style: "percent" });
const whole = new Intl.NumberFormat(language);

/** Keeps the figures beside the slider, and the links that depend on it, in step with it. */
export function followThreshold(slider: HTMLInputElement, curve: Curve): void {
  const share = (part: number, all: number) =>
    all ? `${percent.format(part / all)} (${whole.format(part)}/${whole.format(all)})` : "–";
  function show(): void {
    const at = slider.valueAsNumber;
    const found = curve.found[at];
    slider.ariaValueText = percent.format(at / 100);
    setText(byId("threshold-value"), slider.ariaValueText);
    setText(byId("precision"), share(found, found + curve.mistaken[at]));
    setText(byId("recall"), share(found, curve.severe));
    setText(byId("flagged"), whole.format(curve.flagged[at]));
    for (const link of document.querySelectorAll<HTMLAnchorElement>("a[data-with-threshold]")) {
      const address = new URL(link.href);
      address.searchParams.set("threshold", slider.value);
      link.href = address.href;
    }
  }
  slider.addEventListener("input", show);
  show();
}
