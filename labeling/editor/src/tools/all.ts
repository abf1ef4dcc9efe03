import { PolygonTool } from "./polygon";
import { RectangleTool } from "./rectangle";
import { SelectTool } from "./select";
import { TraceTool } from "./trace";

export const TOOLS = { select: SelectTool, rectangle: RectangleTool, polygon: PolygonTool, trace: TraceTool };

export type ToolName = keyof typeof TOOLS;
