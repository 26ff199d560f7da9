import { noCase } from 'change-case';
import { type Document, isNode, LineCounter, parseDocument, visit } from 'yaml';
import * as z from 'zod';
import { UsageError } from '../model/diagnostic.js';
import { gitOpsSchema } from './gitops.js';
import type { Option, SchemaBuilders, ValueTypes } from './option.js';
import { ALL_OPTIONS, type NamesWhere, type OptionName } from './options.js';
import type { OptionValues } from './request.js';

const CONFIG_VERSION = 1;

const text = z.union([z.string(), z.number()], 'expected text').transform(String);
const texts = z.union([text.transform((one) => [one]), z.array(text)], 'expected text, or a list of it');

const SCHEMAS: { readonly [Type in keyof ValueTypes]: z.ZodType<ValueTypes[Type]> } = {
  switch: z.union([z.boolean(), z.stringbool()], 'expected true or false'),
  text,
  texts,
  path: text,
  paths: texts,
  variables: z.record(z.string(), z.json()),
};

const BUILDERS: SchemaBuilders = {
  array: z.array,
  boolean: z.boolean,
  record: z.record,
  enum: z.enum,
  strictObject: z.strictObject,
  string: z.string,
  union: z.union,
};

function schemaOf(option: Option): z.ZodType {
  if (option.type === 'structured') return option.schema(BUILDERS, text);
  const { type, format } = option;
  return format ? text.pipe(z.string().regex(format.pattern, `expected ${format.example}`)) : SCHEMAS[type];
}

function shapeOf(isWanted: (option: Option) => boolean | undefined): Record<string, z.ZodType> {
  const wanted = ALL_OPTIONS.filter(([, option]) => isWanted(option));
  return Object.fromEntries(wanted.map(([name, option]) => [name, schemaOf(option)]));
}

const rootSchema = z.strictObject(shapeOf(({ perRoot }) => perRoot)).partial();

const SELECTING = ['tags', 'arns', 'deployedStacks', 'types'] as const;
const deploymentSchema = rootSchema
  .extend({ root: text.optional(), ...Object.fromEntries(SELECTING.map((name) => [name, texts.optional()])) })
  .refine((entry: Readonly<Record<string, unknown>>) => {
    const { root, tags, arns, deployedStacks = [], types } = entry;
    const ways = [root, tags, arns].filter((way) => way !== undefined && String(way) !== '');
    return [...ways, ...[deployedStacks].flat()].length === 1 && !(root && types);
  }, 'expected a root, or else exactly one of tags, arns and deployedStacks with one name. types cannot go with a root');
const deploymentName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,62}$/, 'expected a name of letters, digits, dots and dashes');

const configSchema = z
  .strictObject({
    ...rootSchema.shape,
    version: z.literal(CONFIG_VERSION, `this release reads version ${CONFIG_VERSION}; upgrade ack-adopt`),
    ...shapeOf(({ perRoot }) => !perRoot),
    // An entry whose options are all commented out is null.
    roots: z.record(
      z.string(),
      z.preprocess((entry) => entry ?? {}, rootSchema),
    ),
    deployments: z.record(deploymentName, deploymentSchema),
  })
  .partial();

export type RootConfig = OptionValues<NamesWhere<{ perRoot: true }>>;

/** With no root, it is selected in AWS. */
type DeploymentConfig = RootConfig & OptionValues<(typeof SELECTING)[number]> & { readonly root?: string };

export interface Config extends OptionValues<OptionName> {
  readonly roots?: Readonly<Record<string, RootConfig>>;
  readonly deployments?: Readonly<Record<string, DeploymentConfig>>;
}

/** A mistake here could point a run at the wrong account, so it stops the run. */
export function parseConfig(source: string, file: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, merge: true, prettyErrors: false });
  const fail = (offset: number, problem: string): never => {
    throw new UsageError(`${file}:${lineCounter.linePos(offset).line}: ${problem}`);
  };

  // An unknown tag is only a warning, but changes the value. The parser's own messages may quote a secret.
  const [error] = [...document.errors, ...document.warnings];
  if (error) fail(error.pos[0], `${noCase(error.code)}. Correct the YAML.`);
  keepSpellingOfNumbers(document);

  let content: unknown;
  try {
    content = document.toJS();
  } catch {
    fail(0, 'an alias has no anchor, or the aliases expand too far. Write the values out.');
  }
  const parsed = configSchema.safeParse(content ?? {});
  if (parsed.success) return parsed.data as Config;

  const [issue] = parsed.error.issues;
  const isStrayKey = issue?.code === 'unrecognized_keys';
  const path = [...(issue?.path ?? []), ...(isStrayKey ? issue.keys.slice(0, 1) : [])];
  // A key that is missing has no place of its own.
  const node = document.getIn(path, true) ?? document.getIn(path.slice(0, -1), true);
  const shapes: Readonly<Record<string, object>> = {
    deployments: deploymentSchema.shape,
    gitops: gitOpsSchema(BUILDERS, text).shape,
    accounts: { namespace: 0, role: 0, profile: 0 },
  };
  const known = Object.keys(path.length > 1 ? (shapes[String(path[0])] ?? rootSchema.shape) : configSchema.shape).join(
    ', ',
  );
  const cause = issue?.code === 'invalid_key' ? issue.issues[0] : issue;
  const problem = isStrayKey ? `no such option. The options here are ${known}` : cause?.message;
  return fail(isNode(node) ? (node.range?.[0] ?? 0) : 0, `${path.join('.')}: ${problem}.`);
}

/** YAML would turn the account 012345678901 into 12345678901, and the version 5.10 into 5.1. */
function keepSpellingOfNumbers(document: Document): void {
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' && node.source !== String(node.value)) node.value = node.source;
    },
  });
}
