import { AlignedTool } from "./aligned";
import { AcceptBoxTool, BoxTool } from "./box";
import { CircleTool } from "./circle";
import { HoleTool } from "./hole";
import { LineTool } from "./line";
import { PolygonTool } from "./polygon";
import { RectangleTool } from "./rectangle";
import { SelectTool } from "./select";
import { SplitTool } from "./split";
import { TraceTool } from "./trace";

export const TOOLS = {
  select: SelectTool,
  box: BoxTool,
  acceptBox: AcceptBoxTool,
  rectangle: RectangleTool,
  aligned: AlignedTool,
  polygon: PolygonTool,
  circle: CircleTool,
  line: LineTool,
  hole: HoleTool,
  split: SplitTool,
  trace: TraceTool,
};

export type ToolName = keyof typeof TOOLS;
