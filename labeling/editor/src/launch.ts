import { pageConfig } from "./dom";
import type { EditorConfig, WorkConfig } from "./hub/protocol";
import { Shelf } from "./keeping/shelf";
import { Coach, type PracticeConfig } from "./practice/coach";
import { Page } from "./views/page";
import type { Stage } from "./views/stage";
import { asking } from "./views/questions";
import { exitCommands } from "./views/ending-commands";
import { Flow } from "./work/flow";

/** Starts the page on a practice task, or on the hub's. */
export async function launch(stageFor: (config: WorkConfig) => Stage): Promise<void> {
  const config = pageConfig<EditorConfig | PracticeConfig>("editor-config");
  const page = new Page(config, stageFor(config));
  if ("lesson" in config) {
    const coach = new Coach(config, page);
    page.connect(coach, []);
    return coach.start();
  }
  const flow = new Flow(config, page, await Shelf.open(config.user));
  page.news.disputer = { projectUrl: config.projectUrl, dispute: (...said) => flow.dispute(...said) };
  page.connect(flow, [
    ...(config.purpose === "map" ? [asking(flow)] : []),
    ...exitCommands(config.purpose, flow),
  ]);
  await flow.next(config.task);
}
