import * as z from 'zod';
import { Findings } from '../../frontends/cloudformation/findings.js';
import { parseSyntax } from '../../frontends/cloudformation/source/parse.js';
import { entriesOf, field, type Syntax } from '../../frontends/cloudformation/source/syntax.js';
import { InputError, UsageError } from '../../model/diagnostic.js';

const DESCRIPTION = z.object({
  StackId: z.string(),
  StackName: z.string(),
  StackStatus: z.string(),
  ParentId: z.string().optional(),
  Outputs: z.array(z.object({ ExportName: z.string().optional() })).default([]),
});
const ROW = z.object({
  LogicalResourceId: z.string(),
  PhysicalResourceId: z.string().optional(),
  ResourceType: z.string(),
  ResourceStatus: z.string(),
});
const SAVED = z.object({
  savedAt: z.iso.datetime(),
  stacks: z.array(
    z.object({
      // The AWS CLI prints a JSON template as an object, and a YAML one as text.
      template: z.object({ TemplateBody: z.union([z.string(), z.looseObject({})]) }),
      resources: z.object({ StackResourceSummaries: z.array(ROW), NextToken: z.string().nullish() }),
      description: z.object({ Stacks: z.tuple([DESCRIPTION]) }),
    }),
  ),
});

export type StackRow = z.infer<typeof ROW>;

export interface SavedStack {
  readonly id: string;
  readonly name: string;
  readonly status: string;
  readonly parent: string | undefined;
  readonly exports: readonly string[];
  readonly rows: readonly StackRow[];
  readonly isListedWhole: boolean;
  /** The entries of its template's Resources section. None if the template does not parse. */
  readonly declarations: ReadonlyMap<string, Syntax>;
}

export interface SavedStacks {
  readonly savedAt: Date;
  readonly top: SavedStack;
  readonly byId: ReadonlyMap<string, SavedStack>;
}

/** Reads what a deployment's `save.sh` printed. */
export function savedStacksOf(json: unknown): SavedStacks {
  const { data } = SAVED.safeParse(json);
  const stacks = (data?.stacks ?? []).map(({ template, resources, description }): SavedStack => {
    const [{ StackId, StackName, StackStatus, ParentId, Outputs }] = description.Stacks;
    return {
      id: StackId,
      name: StackName,
      status: StackStatus,
      parent: ParentId,
      exports: Outputs.flatMap(({ ExportName }) => ExportName ?? []),
      rows: resources.StackResourceSummaries.filter(({ ResourceStatus }) => ResourceStatus !== 'DELETE_COMPLETE'),
      isListedWhole: !resources.NextToken,
      declarations: declarationsIn(template.TemplateBody),
    };
  });
  const [top] = stacks;
  if (!data || !top) {
    throw new UsageError(
      'That is no saved stack. Save it with the script under `decommission/` that ends in `.save.sh`.',
    );
  }
  return { savedAt: new Date(data.savedAt), top, byId: new Map(stacks.map((stack) => [stack.id, stack])) };
}

function declarationsIn(body: string | object): ReadonlyMap<string, Syntax> {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  try {
    return entriesOf(field(parseSyntax('template.yaml', text, new Findings()), 'Resources'));
  } catch (error) {
    if (error instanceof InputError) return new Map();
    throw error;
  }
}
