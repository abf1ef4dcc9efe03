import Feature from "ol/Feature";
import VectorLayer from "ol/layer/Vector";
import type OlMap from "ol/Map";
import VectorSource from "ol/source/Vector";

import { byId, element } from "../dom";
import { csrfToken } from "../hub/requests";
import { gettext } from "../i18n";
import { fitWhenShown } from "../maps/embedded";
import { refill } from "../maps/features";
import type { ResumableFiles } from "../uploads";
import { GridLayer, type Plan } from "./grid";
import { AREA_STYLE, extentOf, outline, PADDING } from "./outlines";

interface Preview {
  readonly figures: [name: string, value: string][];
  readonly lines: [style: string, text: string][];
  readonly area: object | null;
  readonly plan: Plan | null;
}

const ASKED = ["area", "place", "radius", "area_file-held", "test_area_file-held"];
/** A corner that is being dragged changes the area many times a second. */
const PAUSE_MS = 250;

/** Shows what the form's area comes to. Of drawing, typing and uploading, the last one used counts. */
export function keepPreviewed(
  map: OlMap,
  url: string,
  drawn: HTMLInputElement,
  clearDrawn: () => void,
): void {
  const form = drawn.form!;
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement | null;
  const [place, file, summary] = [field("place")!, field("area_file-held")!, byId("area-summary")];
  const [grid, given] = [new GridLayer(), new VectorSource()];
  map.addLayer(new VectorLayer({ source: given, style: AREA_STYLE }));
  map.addLayer(grid);
  let asking = new AbortController();
  let [timer, fitted] = [0, ""];

  function show(preview: Preview): void {
    const figures = preview.figures.map(([name, value]) =>
      element("div", "", element("dt", "", name), element("dd", "figure", value)),
    );
    const lines = preview.lines.map(([style, text]) => element("p", style, text));
    summary.replaceChildren(...(figures.length ? [element("dl", "figures", ...figures)] : []), ...lines);
    grid.show(preview.plan);
    const area = preview.area && !drawn.value ? outline(preview.area) : null;
    refill(given, area ? [new Feature(area)] : []);
    // An area that dwarfs the imagery would take it out of sight.
    const wanted = area && preview.plan ? outline(preview.plan.ground) : area;
    if (!wanted || String(wanted.getExtent()) === fitted) return;
    fitted = String(wanted.getExtent());
    fitWhenShown(map, extentOf(wanted), PADDING);
  }

  async function ask(signal: AbortSignal): Promise<void> {
    const body = new URLSearchParams(ASKED.map((name) => [name, field(name)?.value ?? ""]));
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: { "X-CSRFToken": csrfToken() },
        body,
        signal,
      });
      show((await response.json()) as Preview);
    } catch {
      if (signal.aborted) return;
      const warning = gettext("The hub cannot be reached. Nothing is lost.");
      show({ figures: [], lines: [["notice warn", warning]], area: null, plan: null });
    }
    summary.ariaBusy = "false";
  }

  function askSoon(): void {
    clearTimeout(timer);
    asking.abort();
    asking = new AbortController();
    summary.ariaBusy = "true";
    timer = setTimeout(() => void ask(asking.signal), PAUSE_MS);
  }

  function changed(source: HTMLInputElement): void {
    if (!ASKED.includes(source.name)) return;
    if (source.value && [drawn, place, file].includes(source)) {
      if (source !== drawn) clearDrawn();
      if (source !== place) place.value = "";
      if (source !== file) file.closest<ResumableFiles>("resumable-files")!.clear();
    }
    askSoon();
  }

  form.addEventListener("change", ({ target }) => changed(target as HTMLInputElement));
  place.addEventListener("paste", () => setTimeout(() => changed(place)));
  for (const typed of [place, field("radius")!]) {
    // Enter would send the form, before anyone has seen where the place is.
    typed.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      changed(typed);
    });
  }
  askSoon();
}
