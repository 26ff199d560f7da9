import { readDeployments } from '../../src/deployments/index.js';
import { resolve } from '../../src/eval/resolve.js';
import { loadPulumi } from '../../src/frontends/pulumi/index.js';
import { frontendInput, project } from '../support/project.js';

const TS_IMPORTS = 'import * as aws from "@pulumi/aws"; import * as pulumi from "@pulumi/pulumi";';
const PY_IMPORTS = 'import json, pulumi; import pulumi_aws as aws';

/** The code starts on line 2. */
export function typescript(code, files = {}) {
  return { 'Pulumi.yaml': 'name: shop\nruntime: nodejs\n', 'index.ts': `${TS_IMPORTS}\n${code}`, ...files };
}

export function python(code, files = {}) {
  return { 'Pulumi.yaml': 'name: shop\nruntime: python\n', '__main__.py': `${PY_IMPORTS}\n${code}`, ...files };
}

export function read(files, options = {}) {
  return readDeployments([loadPulumi], frontendInput(project(files), options));
}

/** A value as JSON, with `?` for an unknown, `->attribute` for a reference and `***` for a secret. */
export function shown(value) {
  if (value.secret) return '***';
  if (value.is === 'unknown') return value.refersTo ? `->${value.refersTo.attribute}` : '?';
  if (value.is === 'list') return value.items.map(shown);
  if (value.is === 'map') return Object.fromEntries([...value.entries].map(([key, child]) => [key, shown(child)]));
  if (value.is === 'number') return value.value.toNumber();
  return value.is === 'null' ? null : value.value;
}

/** As the planner would finish it, if each reference were worth `(attribute)`. */
export function resolved(value) {
  return shown(resolve(value, ({ attribute }) => ({ is: 'string', value: `(${attribute})` })));
}

/** What the program leaves in its variable `result`. */
export async function resultOf(language, code, files = {}, options = {}) {
  const probe =
    language === python ? 'aws.sqs.Queue("probe", probe=result)' : 'new aws.sqs.Queue("probe", { probe: result });';
  const { resources } = await read(language(`${code}\n${probe}`, files), options);
  return resolved(resources.at(-1).attributes).probe;
}

export function codes(estate) {
  return estate.diagnostics.map(({ code, at }) => `${code}:${at?.line}`);
}

export function stackExport(resources) {
  const entries = resources.map(({ type, name, parents = '', ...rest }) => ({
    urn: `urn:pulumi:prod::shop::${parents}${type}::${name}`,
    type,
    custom: true,
    ...rest,
  }));
  return { version: 3, deployment: { resources: entries } };
}

export function exportedSecret(content) {
  return { '4dabf18193072939515e22adb298388d': '1b47061264138c4ac30d75fd1eb44270', ...content };
}
