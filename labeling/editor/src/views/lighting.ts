import { byId } from "../dom";

/** Brightness and contrast, for the imagery alone. They stay as set from task to task. */
export function connectLighting(): void {
  const sliders = (["brightness", "contrast"] as const).map((name) => byId<HTMLInputElement>(name));
  function apply(): void {
    const changed = sliders.filter(({ value, defaultValue }) => value !== defaultValue);
    const filter = changed.map(({ id, value }) => `${id}(${value}%)`).join(" ");
    document.documentElement.style.setProperty("--lighting", filter || "none");
  }
  for (const slider of sliders) slider.addEventListener("input", apply);
  byId("lighting-reset").addEventListener("click", () => {
    for (const slider of sliders) slider.value = slider.defaultValue;
    apply();
  });
  apply();
}
