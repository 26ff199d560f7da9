import type * as z from 'zod';

export interface ToolContext {
  /** Nothing outside these folders is read or written. Relative paths start at the first. */
  readonly roots: readonly [string, ...string[]];
  /** Reports progress, and throws once the call is cancelled. */
  onProgress(message: string): Promise<void>;
}

/** Some clients ignore structured content, so the text must stand without it. */
export interface ToolResult<Data> {
  readonly text: string;
  readonly data: Data;
  readonly next: string;
  /** Names of files in `references/`. */
  readonly references?: readonly string[];
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** It may add, replace or remove files: in the output folder, `ack-adopt.yaml` or `.ack-adopt/`, and nowhere else. */
  readonly writes?: boolean;
  readonly input: Input;
  /** Arguments that it takes but that `tools/list` leaves out. Every agent pays for that list in every session. */
  readonly unlisted?: readonly string[];
  readonly output: Output;
  /** Imports the compiler itself, so that the server starts without it. */
  run(args: z.infer<Input>, context: ToolContext): Promise<ToolResult<z.infer<Output>>>;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(tool: Tool<Input, Output>): Tool {
  return tool;
}
