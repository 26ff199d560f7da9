import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect } from 'vitest';
import { compile } from '../../src/compile.js';
import { project } from '../support/project.js';

export const WHERE = { region: 'eu-west-1', account: '123456789012' };

/** Matches an entry that nothing holds. */
export const READY = { verdict: 'ready' };

/** Matches an entry that is read-only for one reason alone, which contains this text. */
export function heldFor(reason: string) {
  return { verdict: 'observe', reasons: [expect.stringContaining(reason)] };
}

const ajv = new Ajv({ allErrors: true, strict: false, validateFormats: false });

/**
 * Plans a project flat, in a known account and region. Fails if any of it cannot be read, or if a manifest that may be
 * applied does not fit its CRD.
 */
export async function planOf(files, options = {}) {
  const { plan } = await compile({ directory: project(files), flat: true, ...WHERE, ...options });
  expect(plan.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  for (const { kind, spec, resource } of plan.objects.filter(({ verdict }) => verdict !== 'needs-discovery')) {
    ajv.validate(kind.crd.spec, spec);
    expect(ajv.errors ?? [], resource.address).toEqual([]);
  }

  function entry(address: string) {
    const found = plan.entries.find(({ resource }) => resource.address === address);
    if (!found) throw new Error(`No ${address} among ${plan.entries.map(({ resource }) => resource.address)}`);
    return found;
  }
  function object(address: string) {
    const { object, verdict, reasons } = entry(address);
    if (!object) throw new Error(`${address} is ${verdict}: ${reasons}`);
    return object;
  }
  /** The attributes that no rule speaks of. */
  const unrecognised = plan.entries.flatMap(({ resource, leftovers }) =>
    leftovers.filter(({ is }) => is === 'unrecognised').map(({ attribute }) => `${resource.address}: ${attribute}`),
  );
  return { plan, entry, object, unrecognised };
}

/** The files of a service's fixture, for `planOf`. `state` is its Terraform with the state of one apply in the lab. */
export function fixture(service: string, input: 'terraform' | 'cloudformation' | 'state') {
  const read = (file) => readFileSync(new URL(`fixtures/${service}/${file}`, import.meta.url), 'utf8');
  if (input === 'cloudformation') return { 'template.yaml': read('cloudformation/template.yaml') };
  const source = { 'main.tf': read('terraform/main.tf') };
  return input === 'state' ? { ...source, 'terraform.tfstate': read('applied.tfstate') } : source;
}

/** A CloudFormation template of these resources, each given as its type and properties. */
export function template(resources: Record<string, [type: string, properties: object]>) {
  const entries = Object.entries(resources).map(([name, [Type, Properties]]) => [name, { Type, Properties }]);
  return { 'template.json': { Resources: Object.fromEntries(entries) } };
}

/** The plan of a service's fixture in each dialect, on the source's word. Neither has an unrecognised attribute. */
export async function twinPlans(service: string) {
  const terraform = await planOf(fixture(service, 'terraform'), { trustSource: true });
  const cloudformation = await planOf(fixture(service, 'cloudformation'), { trustSource: true });
  expect([...terraform.unrecognised, ...cloudformation.unrecognised]).toEqual([]);
  return {
    terraform,
    cloudformation,
    /** Both specs of one resource, with their JSON documents parsed. */
    specs: (address: string, logicalId: string) =>
      [terraform.object(address), cloudformation.object(logicalId)].map(({ spec }) => withDocumentsParsed(spec)),
  };
}

export function withDocumentsParsed(spec) {
  const parse = (_, value) => (typeof value === 'string' && value.startsWith('{') ? JSON.parse(value) : value);
  return JSON.parse(JSON.stringify(spec), parse);
}

/** Plans a fixture in both dialects, neither of which may have an attribute that no rule speaks of. */
export async function plansOf(name: string, options = {}) {
  const terraform = await planOf(fixture(name, 'terraform'), options);
  const cloudFormation = await planOf(fixture(name, 'cloudformation'), options);
  expect([...terraform.unrecognised, ...cloudFormation.unrecognised]).toEqual([]);
  return { terraform, cloudFormation };
}

/** Terraform's state for resources of the root module, given their attributes by address. */
export function stateOf(attributesByAddress: Record<string, object>) {
  const resources = Object.entries(attributesByAddress).map(([address, attributes]) => {
    const [type, name] = address.split('.');
    const provider = 'provider["registry.terraform.io/hashicorp/aws"]';
    return { mode: 'managed', type, name, provider, instances: [{ attributes }] };
  });
  return { 'terraform.tfstate': { version: 4, terraform_version: '1.9.0', resources } };
}
