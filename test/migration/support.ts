import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { checkGraph } from '../../src/audit/kro/index.js';
import { ackAdopt, filesIn, generate } from '../support/cli.js';
import { project } from '../support/project.js';

export const ACCOUNT = '123456789012';
export const REGION = 'eu-west-1';
export const WHERE = ['--account', ACCOUNT, '--region', REGION];
export const TRUSTED = [...WHERE, '--trust-source'];
const READ_ONLY = 'services.k8s.aws/read-only';

export const SVC = `
variable "name" {}
variable "timeout" { default = 30 }
resource "aws_sqs_queue" "jobs" {
  name                       = "\${var.name}-jobs"
  visibility_timeout_seconds = var.timeout
}
resource "aws_sqs_queue" "dead" { name = "\${var.name}-dead" }
`;

/** With a member that only `orders` has, and that refers to a sibling. */
export const OPTIONAL = `${SVC}
resource "aws_sqs_queue" "extra" {
  count          = length(regexall("orders", var.name))
  name           = "\${var.name}-extra"
  redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dead.arn, maxReceiveCount = 3 })
}
`;

export const call = (label, { name = label, source = './svc', timeout = 30 } = {}) =>
  `module "${label}" {\n  source = "${source}"\n  name = "${name}"\n  timeout = ${timeout}\n}\n`;
export const queue = (label, { name = label, delay = 0 } = {}) =>
  `resource "aws_sqs_queue" "${label}" {\n  name = "${name}"\n  delay_seconds = ${delay}\n}\n`;
export const removed = (address, destroy = false) =>
  `removed {\n  from = ${address}\n  lifecycle {\n    destroy = ${destroy}\n  }\n}\n`;

export const TWO_MODULES = { 'main.tf': call('orders') + call('billing'), 'svc/main.tf': SVC };

/** Commit 57f1a00 wrote the output and the discovery results, with moto as AWS. Git ignores the output's usual name. */
export const FORMAT_1 = Object.fromEntries(
  Object.entries(filesIn(fileURLToPath(new URL('fixtures/format-1', import.meta.url)))).map(([file, text]) => [
    file.replace(/^output/, 'ack-adoption'),
    text,
  ]),
);

export function save(file: string, text: string) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** A source folder and the commands that work on its output. */
export function migration(files) {
  const directory = project(files);
  const out = path.join(directory, 'ack-adoption');
  function command(name, ...flags) {
    const result = ackAdopt([name, out, '--json', ...flags]);
    return { ...result, ...JSON.parse(result.stdout) };
  }
  return {
    directory,
    out,
    command,
    edit: (file, text) => save(path.join(directory, file), text),
    text: (file) => readFileSync(path.join(out, file), 'utf8'),
    generate: (...flags) => generate(directory, ...flags),
    async promote(...flags) {
      const { objects, logs } = await observed(out, project({}));
      return command('promote', '--objects', objects, '--logs', logs[0], ...flags);
    },
    /** Whether each object that a cluster would get is writable, by its name. */
    writable: async () => Object.fromEntries((await applied(out)).map(({ name, isWritable }) => [name, isWritable])),
  };
}

/** The folder in format 1, with an input of its module renamed, so that no new graph can have the old schema. */
export function firstRelease() {
  const folder = migration(FORMAT_1);
  folder.edit('svc/main.tf', FORMAT_1['svc/main.tf'].replaceAll('var.name', 'var.label').replace('"name"', '"label"'));
  folder.edit('main.tf', FORMAT_1['main.tf'].replace(/(source.*\n\s*)name/g, '$1label'));
  const rerun = (...flags) => folder.generate('--discovered', path.join(folder.directory, 'ack-discovery'), ...flags);
  return { ...folder, rerun };
}

/** The addresses in each of a command's lists of changes that is not empty. */
export function summed({ changes }): Record<string, string[]> {
  const lists = Object.entries<{ address: string }[]>(changes).filter(([, list]) => list.length > 0);
  return Object.fromEntries(lists.map(([kind, list]) => [kind, list.map(({ address }) => address).sort()]));
}

/** The ACK objects that applying the kustomization gives, without a look at adoption.json. */
export async function applied(out: string) {
  if (!existsSync(out)) return [];
  const read = (file) => parse(readFileSync(path.join(out, file), 'utf8'));
  const documents = ['.', ...readdirSync(out)]
    .filter((folder) => folder !== 'cluster' && existsSync(path.join(out, folder, 'kustomization.yaml')))
    .flatMap((folder) => read(`${folder}/kustomization.yaml`).resources.map((file) => path.posix.join(folder, file)))
    .map((file) => ({ file, json: read(file) }));
  const objects = [];
  for (const { file, json } of documents.filter(({ json }) => json.kind !== 'ResourceGraphDefinition')) {
    const graph = documents.find((one) => one.json.spec.schema?.kind === json.kind);
    const members = graph ? (await checkGraph(graph.json, [json])).members.get(json) : [{ object: json }];
    for (const { object } of members) {
      const { name, annotations } = object.metadata;
      const graphKind = graph && json.kind;
      objects.push({ file, graphKind, name, json: object, isWritable: annotations[READ_ONLY] !== 'true' });
    }
  }
  return objects;
}

/**
 * Saves what a cluster shows once the SQS controller has read the folder's queues and found no difference. The shape is
 * that of the recordings in test/verify/fixtures.
 */
export async function observed(out: string, folder: string, { without = [] } = {}) {
  const now = Math.floor(Date.now() / 1000) * 1000;
  const ago = (seconds) => new Date(now - seconds * 1000).toISOString().replace('.000', '');
  const items = (await applied(out))
    .filter(({ name }) => !without.includes(name))
    .map(({ json }) => {
      const { queueURL } = JSON.parse(json.metadata.annotations['services.k8s.aws/adoption-fields']);
      const arn = `arn:aws:sqs:${REGION}:${ACCOUNT}:${json.spec.queueName}`;
      return {
        ...json,
        metadata: {
          ...json.metadata,
          namespace: json.metadata.namespace ?? 'default',
          annotations: { ...json.metadata.annotations, [READ_ONLY]: 'true' },
          creationTimestamp: ago(50),
          generation: 1,
        },
        status: {
          ackResourceMetadata: { arn, ownerAccountID: ACCOUNT, region: REGION },
          conditions: [{ type: 'ACK.ResourceSynced', status: 'True', lastTransitionTime: ago(40) }],
          queueURL,
        },
      };
    });
  const started = {
    level: 'info',
    ts: ago(60),
    msg: 'Starting EventSource',
    controller: 'queue',
    controllerGroup: 'sqs.services.k8s.aws',
    controllerKind: 'Queue',
  };
  const [objects, log] = ['objects.json', 'controllers.log'].map((file) => path.join(folder, file));
  save(objects, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  save(log, `[pod/ack-sqs-0/controller] ${JSON.stringify(started)}\nsaved at ${ago(0)}\n`);
  return { objects, logs: [log] };
}
