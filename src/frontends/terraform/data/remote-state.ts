import {
  asSecret,
  mapValue,
  NULL,
  printableText,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { reconciled } from '../../recorded-output.js';
import { lazyObject } from '../expression/lazy.js';
import { type Backend, locationOf, Unsettled } from '../state/location.js';
import type { DataSource } from './data-source.js';

const PASS_STATE = 'pass --state, which holds the outputs as they were last read';

const producers = new WeakMap<DataSource, Value>();

/** The outputs that a `terraform_remote_state` or `tfe_outputs` reads; undefined for any other attribute. */
export function readRemoteOutputs(source: DataSource, attribute: string): Value | undefined {
  const names = source.type === 'tfe_outputs' ? ['values', 'nonsensitive_values'] : ['outputs'];
  if (!names.includes(attribute)) return undefined;
  const outputs = producers.get(source) ?? producerOutputs(source);
  producers.set(source, outputs);
  const recorded = source.learnt(attribute);
  if (outputs.is !== 'map') return recorded ?? outputs;
  if (recorded && recorded.is !== 'map') return recorded;

  const defaults = source.argument('defaults');
  function read(name: string): Value | undefined {
    const written = outputs.is === 'map' ? outputs.entries.get(name) : undefined;
    const last = recorded?.is === 'map' ? recorded.entries.get(name) : undefined;
    const fallback = defaults?.is === 'map' ? defaults.entries.get(name) : undefined;
    const value = reconciled(written, last && recorded?.secret ? asSecret(last) : last);
    return value ?? (defaults?.is === 'unknown' ? defaults : fallback);
  }
  const isListed = (name: string): boolean => attribute !== 'nonsensitive_values' || !read(name)?.secret;
  const keysOf = (value: Value | undefined): string[] => (value?.is === 'map' ? [...value.entries.keys()] : []);
  return lazyObject({ names: () => new Set([outputs, recorded, defaults].flatMap(keysOf).filter(isListed)), read });
}

/** Unknown unless exactly one scanned deployment keeps its state where the data source looks. */
function producerOutputs(source: DataSource): Value {
  const { run, address } = source.repetition;
  const { at } = source.block;
  const unknown = (message: string, remedy: string): Value =>
    unknownValue({ cause: 'lookup', message, remedy, at, blocker: { kind: 'outputs', cause: message, remedy } });

  const location = wantedLocation(source);
  if (location instanceof Unsettled && location.value?.is === 'unknown') return unknownValue(location.value.why);
  if (typeof location !== 'string') {
    const problem = location
      ? `its ${location.setting} is left out or secret`
      : 'its backend is not one that ack-adopt knows';
    return unknown(`${address} cannot be traced to a deployment: ${problem}`, 'Pass --state.');
  }
  const [only, ...rivals] = run.peers.keepingStateAt(location);
  if (only === undefined) {
    const remedy = `Scan the root that writes it, with its workspace under \`deployments:\` in ack-adopt.yaml; or ${PASS_STATE}.`;
    return unknown(`no scanned deployment is known to keep its state at ${location}`, remedy);
  }
  if (rivals.length === 0) return run.peers.outputsOf(only, run, at);

  const message = `several deployments keep their state at ${location} (${[only, ...rivals].join(', ')})`;
  const remedy = `Give each its own workspace under \`deployments:\` in ack-adopt.yaml, or ${PASS_STATE}.`;
  if (!source.repetition.state?.entry)
    run.report({
      severity: 'warning',
      code: 'ambiguous-outputs',
      message: `${address} is ambiguous: ${message}.`,
      remedy,
      at,
    });
  return unknown(message, remedy);
}

function wantedLocation(source: DataSource): string | Unsettled | undefined {
  const { root } = source.repetition.run.deployment;
  const given = source.argument('workspace');
  const workspace = given && given.is !== 'null' ? given : stringValue('default');
  if (source.type === 'tfe_outputs') return locationOf(terraformCloud(source), workspace, root);
  const backend = source.argument('backend');
  const type = printableText(backend);
  if (type === undefined) return new Unsettled('backend', backend);
  return locationOf({ type, settings: source.argument('config') ?? mapValue() }, workspace, root);
}

/** The provider gives the host, and the organization if the data source names none. */
function terraformCloud(source: DataSource): Backend {
  const own = source.argument('organization');
  const { setting } = source.provider();
  const hostname = setting?.('hostname') ?? NULL;
  const organization = own && own.is !== 'null' ? own : (setting?.('organization') ?? NULL);
  return { type: 'cloud', settings: mapValue(Object.entries({ hostname, organization })) };
}
