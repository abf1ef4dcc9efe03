import { PolygonTool } from "./polygon";
import { RectangleTool } from "./rectangle";
import { SelectTool } from "./select";

export const TOOLS = { select: SelectTool, rectangle: RectangleTool, polygon: PolygonTool };

export type ToolName = keyof typeof TOOLS;
