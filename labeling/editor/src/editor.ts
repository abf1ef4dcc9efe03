import { launch } from "./launch";
import { TracingStage } from "./tracing/stage";

await launch((config) => new TracingStage(config));
