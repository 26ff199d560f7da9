import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect } from 'vitest';
import { compile } from '../../src/compile.js';
import { project } from '../support/project.js';

export const WHERE = { region: 'eu-west-1', account: '123456789012' };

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

/** The IaC in fixtures/NAME for one dialect, as files for `planOf`. */
export function fixture(name: string, dialect: 'terraform' | 'cloudformation') {
  const file = dialect === 'terraform' ? 'main.tf' : 'template.yaml';
  return { [file]: readFileSync(new URL(`fixtures/${name}/${dialect}/${file}`, import.meta.url), 'utf8') };
}
