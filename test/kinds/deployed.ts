import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { discovered } from '../support/discovered.js';
import { planOf } from './support.js';

export const SUBNETS = ['subnet-0a', 'subnet-0b'];

/** What the runbook has the user add where the controller's own tags would cause a Modify. */
export const ACK_TAGS = [
  { Key: 'services.k8s.aws/controller-version', Value: 'v1' },
  { Key: 'services.k8s.aws/namespace', Value: 'default' },
];

const NETWORK = `locals {\n subnet_ids = ${JSON.stringify(SUBNETS)}\n security_group_ids = ["sg-0a"]\n}`;

/** A service's Terraform fixture, the part that moto cannot deploy included, in a network whose ids are known. */
export function terraformOf(service: string): Record<string, string> {
  return { ...filesIn(service, ['terraform', 'not-in-moto']), 'network.tf': NETWORK };
}

function filesIn(service: string, folders: string[]): Record<string, string> {
  const root = new URL(`fixtures/${service}/`, import.meta.url);
  const present = readdirSync(root).filter((folder) => folders.includes(folder));
  const files = present.flatMap((folder) => readdirSync(new URL(folder, root)).map((file) => [folder, file]));
  return Object.fromEntries(
    files.map(([folder, file]) => [file, readFileSync(new URL(`${folder}/${file}`, root), 'utf8')]),
  );
}

/**
 * Plans a service's fixture in both dialects. Each pair of addresses must give the same spec, every attribute must be
 * recognised, and the fixtures' password must be in no spec, finding or drift.
 */
export async function expectDialectsToAgree(service: string, pairs: Record<string, string>) {
  const terraform = await planOf(terraformOf(service));
  const cloudformation = await planOf(filesIn(service, ['cloudformation']));
  for (const { plan, unrecognised } of [terraform, cloudformation]) {
    expect(unrecognised).toEqual([]);
    expect(JSON.stringify(plan.objects.map(printedParts))).not.toContain('hunter2');
  }
  for (const [address, logicalId] of Object.entries(pairs)) {
    expect(cloudformation.object(logicalId).spec, address).toEqual(terraform.object(address).spec);
  }
  return { terraform, cloudformation };
}

function printedParts({ spec, findings, drift }) {
  return [spec, findings, drift];
}

/** One object of a service's Terraform fixture, after discovery has saved these replies. */
export async function afterDiscovery(service: string, address: string, replies: object, options = {}) {
  const { object } = await planOf(terraformOf(service), { ...options, discovered: discovered(replies) });
  const found = object(address);
  expect(JSON.stringify(printedParts(found))).not.toContain('hunter2');
  return { ...found, reasons: found.findings.map(({ message }) => message) };
}

/** A state file that holds one resource. */
export function stateWith(address: string, attributes: object) {
  const [type, name] = address.split('.');
  const provider = 'provider["registry.terraform.io/hashicorp/aws"]';
  return { version: 4, resources: [{ mode: 'managed', type, name, provider, instances: [{ attributes }] }] };
}
