import {
  asSecret,
  printableText,
  stringValue,
  type UnknownValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { reconciled } from '../../recorded-output.js';
import { fold } from '../bridge/names.js';
import { PASS_EXPORT } from '../findings.js';
import { nothing } from '../interpreter/calls.js';
import { asUnknown, freeze, thaw } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import {
  type Arguments,
  argument,
  dictOf,
  type HostObject,
  keywordArgument,
  native,
  type Runtime,
} from '../interpreter/runtime.js';
import { UNDEFINED } from '../syntax.js';
import { lookedUp } from './outputs.js';
import { fieldIn } from './providers.js';
import type { Stack, StackOutputs } from './stack.js';

export const ORGANIZATION = unknownValue({
  cause: 'environment',
  message: 'the name of the Pulumi organization is not known',
  remedy: 'Pass a stack export as --state.',
});

/** Stands for `getOrganization()` in a stack's name. */
const OWN_ORGANIZATION = '';

/** `new pulumi.StackReference(name, { name })` */
export function stackReference(machine: Machine, stack: Stack, args: Arguments): HostObject {
  const isPython = machine.language === 'python';
  const second = isPython ? (args.positional[1] ?? keywordArgument(args, 'stack_name')) : argument(args, 1);
  const options = second && freeze(second);
  const explicit = options && (isPython ? options : fieldIn(options, 'name'));
  const logicalName = freeze(argument(args, 0, 'name') ?? UNDEFINED);
  const name = explicit && explicit.is !== 'null' ? explicit : logicalName;
  const outputs = withRecorded(outputsNamed(machine, stack, inOwnOrganization(name)), lastRead(stack, logicalName));

  function read(method: string, callArgs: Arguments): Runtime {
    const key = freeze(argument(callArgs, 0, 'name') ?? UNDEFINED);
    const text = printableText(key);
    if (text === undefined) return asUnknown(key);
    const value = outputs.entries.get(text) ?? outputs.open;
    if (method === 'getoutputdetails') return details(machine, value);
    if (value) return thaw(value);
    if (method.startsWith('get')) return nothing(machine);
    const message = `the stack that is referred to has no output ${text}`;
    return unknownValue({ cause: 'lookup', message, remedy: PASS_EXPORT, at: machine.at });
  }

  return {
    is: 'host',
    identity: {},
    value: () => lookedUp('a stack reference'),
    member(member) {
      const method = fold(member);
      if (/^((get|require)output(value)?|getoutputdetails)$/.test(method))
        return native((given) => read(method, given));
      if (member !== 'outputs') return member === 'name' ? name : lookedUp(`${member} of a stack reference`);
      const all = dictOf(Array.from(outputs.entries, ([key, value]) => [key, thaw(value)]));
      all.store.open = outputs.open;
      return all;
    },
  };
}

function details(machine: Machine, value: Value | undefined): Runtime {
  const given = value ? thaw(value) : nothing(machine);
  // Whether an output that is not known is a secret is not known either.
  const isUnsettled = value?.is === 'unknown' && !value.secret && !value.refersTo;
  const secret = value?.secret || isUnsettled ? given : nothing(machine);
  const secretKey = machine.language === 'python' ? 'secret_value' : 'secretValue';
  return dictOf(Object.entries({ value: value?.secret ? nothing(machine) : given, [secretKey]: secret }), 'record');
}

/** Finishes a name that waits only for the organization, which is the same for all the stacks that say so. */
function inOwnOrganization(name: Value): Value {
  if (name.is !== 'unknown') return name;
  if (name.pending?.operator === 'concat') return name.pending.retry(name.pending.args.map(inOwnOrganization));
  return name.why === ORGANIZATION.why && !name.pending ? stringValue(OWN_ORGANIZATION) : name;
}

function outputsNamed(machine: Machine, stack: Stack, name: Value): StackOutputs {
  const none = (open: UnknownValue): StackOutputs => ({ entries: new Map(), open });
  const text = printableText(name);
  if (text === undefined)
    return none(name.is === 'unknown' ? unknownValue(name.why) : lookedUp('an output of another stack'));

  // `stack`, `organization/stack` or `organization/project/stack`
  const parts = text.split('/');
  const wanted = {
    organization: (parts.length > 1 && parts[0]) || undefined,
    project: parts.length > 2 ? parts[1] : stack.project.name,
    stack: parts.at(-1),
  };
  const label = `${wanted.project}/${wanted.stack}`;
  const { at } = machine;
  const unread = (message: string, remedy: string): StackOutputs =>
    none(unknownValue({ cause: 'lookup', message, remedy, at, blocker: { kind: 'outputs', cause: message, remedy } }));
  const [only, ...rivals] = parts.length > 3 ? [] : stack.peers.named(wanted);
  if (only === undefined) {
    const remedy =
      'Scan its project with that stack, under `deployments:` in ack-adopt.yaml; or pass a stack export as --state.';
    return unread(`no scanned deployment is the stack ${label}`, remedy);
  }
  const outputs = rivals.length === 0 ? stack.peers.outputsOf(only) : undefined;
  if (outputs) return outputs;

  const [code, message, remedy] =
    rivals.length > 0
      ? [
          'ambiguous-outputs',
          `several deployments are the stack ${label} (${[only, ...rivals].join(', ')})`,
          'Scan only one of them.',
        ]
      : [
          'output-cycle',
          `the stack ${label} is part of a circle of stack references`,
          'Give each of them its stack export.',
        ];
  stack.findings.report({
    severity: 'warning',
    code,
    message: `A stack reference is not followed: ${message}.`,
    remedy,
    at,
  });
  return unread(message, remedy);
}

/** The outputs as this stack's own export last saw them. */
function lastRead({ stackExport }: Stack, logicalName: Value): ReadonlyMap<string, Value> | undefined {
  const [entry, rival] = [...(stackExport?.entries.values() ?? [])].filter(
    ({ token, name }) => token === 'pulumi:pulumi:StackReference' && name === printableText(logicalName),
  );
  const outputs = rival ? undefined : entry?.outputs.entries.get('outputs');
  if (outputs?.is !== 'map') return undefined;
  const listed = entry?.outputs.entries.get('secretOutputNames');
  const secrets = listed?.is === 'list' ? listed.items.map(printableText) : [];
  return new Map(
    Array.from(outputs.entries, ([key, value]) => [
      key,
      outputs.secret || secrets.includes(key) ? asSecret(value) : value,
    ]),
  );
}

/** Outputs, completed and overruled by what an export recorded of them. */
export function withRecorded(written: StackOutputs, recorded: ReadonlyMap<string, Value> | undefined): StackOutputs {
  const entries = new Map(written.entries);
  for (const [key, value] of recorded ?? []) entries.set(key, reconciled(entries.get(key), value) ?? value);
  return { ...written, entries };
}
