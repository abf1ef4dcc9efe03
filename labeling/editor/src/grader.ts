import { GradingStage } from "./grading/stage";
import { launch } from "./launch";

await launch((config) => new GradingStage(config));
