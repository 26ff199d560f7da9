import { readDeployments } from '../../src/deployments/index.js';
import { loadCloudFormation } from '../../src/frontends/cloudformation/index.js';
import { isScalar } from '../../src/model/value.js';
import { frontendInput, project } from '../support/project.js';

export const ACCOUNT = '123456789012';
export const REGION = 'eu-west-1';

/** Reads the files, or one template given as text. */
export async function read(files, settings = {}, discovery = undefined) {
  const directory = project(typeof files === 'string' ? { 'stack.yaml': files } : files);
  const estate = await readDeployments([loadCloudFormation], frontendInput(directory, { settings, discovery }));
  const get = (address) => estate.resources.find((resource) => [resource.address, resource.id].includes(address));
  return {
    ...estate,
    get,
    addresses: estate.resources.map((resource) => resource.address),
    codes: estate.diagnostics.map(({ severity, code }) => `${severity} ${code}`),
    value: (address, name) => get(address).attributes.entries.get(name),
    properties: (address) => plain(get(address).attributes),
  };
}

/** The value of one expression. `sections` is more template text. */
export async function evaluate(expression, sections = '', settings = {}, discovery = undefined) {
  const template = `${sections}
Resources:
  A: { Type: AWS::SQS::Queue }
  B: { Type: AWS::SQS::Queue }
  Probe:
    Type: Custom::Probe
    Properties:
      Value: ${expression}
`;
  const estate = await read(template, settings, discovery);
  return { ...estate, result: estate.value('Probe', 'Value') };
}

/** A value as plain data: a reference is `<A.Arn>`, any other unknown is `<cause>`. */
export function plain(value) {
  if (value === undefined) return undefined;
  if (value.is === 'number') return value.value.toNumber();
  if (isScalar(value)) return value.value;
  if (value.is === 'list') return value.items.map(plain);
  if (value.is === 'map') return Object.fromEntries(Array.from(value.entries, ([key, child]) => [key, plain(child)]));
  return value.refersTo
    ? `<${value.refersTo.resource.split('::').pop()}.${value.refersTo.attribute}>`
    : `<${value.why.cause}>`;
}

export function variables(values) {
  return { variables: Object.entries(values).map(([name, value]) => ({ name, value })) };
}

/** Saved replies, by the command that follows `aws`. */
export function saved(replies) {
  const calls = Object.entries(replies).map(([command, body]) => ({
    region: undefined,
    args: command.split(' '),
    reply: { is: 'answer', body },
  }));
  return {
    account: ACCOUNT,
    defaultRegion: REGION,
    reply: ({ args }) => calls.find((call) => call.args.join(' ') === args.join(' '))?.reply,
    callsOf: (service, operation) => calls.filter(({ args }) => args[0] === service && args[1] === operation),
  };
}
