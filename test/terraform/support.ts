import { readDeployments } from '../../src/deployments/index.js';
import { loadTerraform } from '../../src/frontends/terraform/index.js';
import { frontendInput, project } from '../support/project.js';

/** Reads a project; a string is its main.tf. */
export async function read(files, options = {}) {
  const directory = project(typeof files === 'string' ? { 'main.tf': files } : files);
  const estate = await readDeployments([loadTerraform], frontendInput(directory, options));
  const resource = (address) => estate.resources.find((candidate) => candidate.address === address);
  return {
    ...estate,
    resource,
    addresses: estate.resources.map(({ address }) => address),
    codes: estate.diagnostics.map(({ code }) => code),
    attribute: (address, name) => resource(address).attributes.entries.get(name),
    declared: (address) => plain(resource(address).attributes),
  };
}

/** JSON in which an unknown is `?` and its cause, and a secret is `SECRET`. */
export function plain(value) {
  if (value.secret) return 'SECRET';
  if (value.is === 'unknown') return `?${value.why.cause}`;
  if (value.is === 'list') return value.items.map(plain);
  if (value.is === 'map') return Object.fromEntries(Array.from(value.entries, ([key, child]) => [key, plain(child)]));
  if (value.is === 'number') return value.value.toNumber();
  return value.is === 'null' ? null : value.value;
}

/** A version 4 state file from `[address without key, attributes, more fields of the instance]` rows. */
export function state(...rows) {
  const resources = rows.map(([address, attributes, instance]) => {
    const [, module, data, type, name] = /^(?:(module\..*?)\.)??(data\.)?(\w+)\.(\w+)$/.exec(address);
    return { module, mode: data ? 'data' : 'managed', type, name, instances: [{ attributes, ...instance }] };
  });
  return { version: 4, resources };
}
