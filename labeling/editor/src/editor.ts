import { pageConfig } from "./dom";
import type { EditorConfig } from "./hub/protocol";
import { Page } from "./views/page";
import { Flow } from "./work/flow";

const config = pageConfig<EditorConfig>("editor-config");
const page = new Page(config);
const flow = new Flow(config, page);
page.connect(flow);
void flow.start();
