import type { VariableSource } from '../../model/deployment.js';
import { type PlainOption, takesMany } from '../../request/option.js';
import { FLAG_OPTIONS, OPTIONS } from '../../request/options.js';
import { parseVariable, parseVariables, type Request } from '../../request/request.js';
import { type Arguments, type Command, JSON_OPTION } from '../command.js';

const RUN_FLAGS: Command['options'] = Object.fromEntries(
  FLAG_OPTIONS.map(([, option]) => [
    option.flag,
    { help: option.help, value: option.placeholder, multiple: takesMany(option) },
  ]),
);

/** These two go into one list, in the order typed, as Terraform takes them. */
const VARIABLE_FLAGS: Readonly<Record<string, (text: string) => VariableSource>> = {
  [OPTIONS.vars.flag]: parseVariable,
  [OPTIONS.varFiles.flag]: (file) => ({ file }),
};

export const generateCommand: Command = {
  usage: '<dir>',
  summary: 'Write ACK manifests, kro graphs and a report for the IaC in a folder',
  options: {
    ...RUN_FLAGS,
    force: { help: 'Overwrite files that were edited or are not ours' },
    check: { help: 'Write nothing; exit with 1 if the output folder is stale' },
    json: JSON_OPTION,
  },
  examples: [
    'ack-adopt generate infra --region eu-west-1',
    'ack-adopt generate infra --discovered ack-discovery --only module.network',
  ],
  async run(args) {
    const request = requestFrom(args);
    const { runGenerate } = await import('../run-generate.js');
    return runGenerate(request, { force: args.has('force'), check: args.has('check'), json: args.has('json') });
  },
};

export function requestFrom(args: Arguments): Request {
  // A flag that is not given leaves the choice to ack-adopt.yaml.
  const given = FLAG_OPTIONS.filter(([, { flag }]) => args.has(flag) && !Object.hasOwn(VARIABLE_FLAGS, flag));
  return {
    directory: args.directory(),
    ...Object.fromEntries(given.map(([name, option]) => [name, flagValue(option, args.all(option.flag))])),
    variables: args.given.flatMap(({ name, value = '' }) => VARIABLE_FLAGS[name]?.(value) ?? []),
  };
}

function flagValue(option: PlainOption, texts: readonly string[]): unknown {
  if (option.type === 'switch') return true;
  if (option.type === 'variables') return parseVariables(texts);
  return takesMany(option) ? texts : texts[0];
}
