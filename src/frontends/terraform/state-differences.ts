import { contentsOf } from '../../model/contents.js';
import { idOf, type Resource } from '../../model/estate.js';
import type { Span } from '../../model/span.js';
import { boolValue } from '../../model/value.js';
import { withSecretTags } from '../secrecy.js';
import { type AddressStep, addressOf } from './address.js';
import { environmentOf, UNCONFIGURED } from './providers.js';
import type { DeploymentRun } from './run.js';
import type { StateEntry } from './state/tree.js';

/** Warns of each resource that only one of source and state has, and returns those that only the state has. */
export function compareWithState(run: DeploymentRun, declared: readonly Resource[]): Resource[] {
  if (!run.state) return [];
  const { file, tree } = run.state;
  for (const { id, address, at, deployed, physicalId } of declared) {
    if (deployed || physicalId !== undefined) continue;
    const message = `${address} is in the source but not in ${file}, so it may not be deployed.`;
    const remedy = 'Apply it, or pass the state and the variables of the same deployment.';
    run.report({ severity: 'warning', code: 'not-in-state', message, remedy, at, subject: id });
  }

  // The provider of an undeclared resource is not known, so it may have any of the root's default tags.
  const defaultTags = [...new Set(declared.map(({ inheritedTags }) => inheritedTags))];
  const secretTags = defaultTags.filter((tags) => tags && contentsOf(tags).secret);
  const at = { file, line: 1 };
  const undeclared: Resource[] = [];
  for (const { node, step, parent } of tree.descendants()) {
    if (!node.entry?.isManaged || node.claimed) continue;
    const address = addressOf(parent, step);
    const id = idOf(run.deployment.id, address);
    const message = `${address} is in ${file} but not in the source.`;
    const remedy = 'Check whether it is about to be destroyed, or pass the variables of the same deployment.';
    // A state that was pulled before a release still has what that forgets. The run that records it says so, once.
    if (!run.removals.covers(address)) {
      run.report({ severity: 'warning', code: 'only-in-state', message, remedy, at, subject: id });
    }
    const entry = { ...node.entry, attributes: withSecretTags(node.entry.attributes, secretTags) };
    undeclared.push(storedResource(run, at, parent, step, entry));
  }
  return undeclared;
}

/** A resource as state alone has it. `parent` is the address of its module instance. */
export function storedResource(
  run: DeploymentRun,
  at: Span,
  parent: string,
  step: AddressStep,
  { type, attributes }: StateEntry,
): Resource {
  const address = addressOf(parent, step);
  return {
    id: idOf(run.deployment.id, address),
    deployment: run.deployment.id,
    address,
    dialect: 'terraform',
    type,
    name: step.name.slice(step.name.indexOf('.') + 1),
    key: step.key,
    declaration: idOf(run.deployment.root, addressOf(parent, { name: step.name, key: undefined })),
    at,
    deployed: attributes,
    exists: boolValue(true),
    environment: environmentOf(run, UNCONFIGURED, undefined, attributes),
    ignoredChanges: [],
    dependsOn: [],
    doubts: ['it is in the state but not in the source'],
  };
}
