import * as z from 'zod';
import type { Tool } from './tool.js';

export const GUIDANCE = { next: z.string(), references: z.array(z.string()) };

export interface ListedTool {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly inputSchema: { readonly type: 'object' };
  readonly annotations: Readonly<Record<string, boolean>>;
}

/** A tool as `tools/list` has it: without the schema of its result, and without the options that it shares. */
export function listed({ name, title, description, input, unlisted = [], writes = false }: Tool): ListedTool {
  const { properties = {}, required } = jsonSchemaOf(input);
  const own = Object.fromEntries(Object.entries(properties).filter(([argument]) => !unlisted.includes(argument)));
  const inputSchema = { type: 'object', properties: own, required, additionalProperties: unlisted.length > 0 } as const;
  // Every tool that writes may replace a file.
  const effects = writes
    ? { readOnlyHint: false, destructiveHint: true, idempotentHint: true }
    : { readOnlyHint: true };
  return {
    name,
    title,
    description,
    inputSchema,
    annotations: { ...effects, openWorldHint: false } as ListedTool['annotations'],
  };
}

/** Everything that a tool takes and returns. */
export function schemasText({ input, output }: Tool): string {
  const outputSchema = z.toJSONSchema(output.extend(GUIDANCE));
  return JSON.stringify({ inputSchema: jsonSchemaOf(input), outputSchema }, undefined, 2);
}

function jsonSchemaOf(input: z.ZodObject): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(input, {
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
}
