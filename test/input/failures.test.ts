import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { loadGraphCheck } from '../../src/audit/kro/index.js';
import { readDeployments } from '../../src/deployments/index.js';
import { loadTerraform } from '../../src/frontends/terraform/index.js';
import { decideGraphs } from '../../src/graphs/index.js';
import { UsageError } from '../../src/model/diagnostic.js';
import { InternalError } from '../../src/model/internal-error.js';
import { graphOf } from '../graphs/support.js';
import { frontendInput, project } from '../support/project.js';

const FILES = {
  'app/main.tf': 'module "jobs" { source = "../queues" }',
  'queues/main.tf': `
    resource "aws_sqs_queue" "main" { name = "main" }
    resource "aws_sqs_queue" "dlq" { name = "dlq" }`,
};

function throwing(error: unknown) {
  return () => {
    throw error;
  };
}

function readWith(changes: object, input = {}) {
  const load = async (given) => Object.assign(await loadTerraform(given), changes);
  return readDeployments([load], { ...frontendInput(project(FILES)), ...input });
}

async function frontendMessage(error: Error): Promise<string> {
  return (await readWith({ evaluate: throwing(error) }).catch((thrown) => thrown)).message;
}

async function graphMessage(error: Error): Promise<string> {
  const { plan } = await graphOf(FILES);
  Object.defineProperty(plan.groups[0].members[0], 'spec', { get: throwing(error) });
  return (await decideGraphs({ plan }, loadGraphCheck)).plan.diagnostics.at(-1).message;
}

beforeEach(() => {
  vi.stubEnv('ACK_ADOPT_DEBUG', undefined);
  vi.spyOn(console, 'error').mockImplementation(() => {});
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.each([
  ['a front end', frontendMessage, 'ack-adopt failed while reading app'],
  ['a graph', graphMessage, 'ack-adopt failed while building one'],
])('an unexpected exception in %s', (_, messageFor, start) => {
  const hidden = `${start} (TypeError; set ACK_ADOPT_DEBUG=1 to see where), which is a bug.`;

  it('keeps its message to itself, since that may quote a secret', async () => {
    expect(await messageFor(new TypeError('hunter2'))).toContain(hidden);
    expect(console.error).not.toHaveBeenCalled();
  });

  it('shows its message if it is our own', async () => {
    expect(await messageFor(new InternalError('A step was skipped.'))).toContain(`${start} (A step was skipped)`);
  });

  it('goes to standard error, and only there, with ACK_ADOPT_DEBUG=1', async () => {
    vi.stubEnv('ACK_ADOPT_DEBUG', '1');
    const error = new TypeError('hunter2');
    expect(await messageFor(error)).toContain(hidden);
    expect(console.error).toHaveBeenCalledExactlyOnceWith(error);
  });
});

it('names the scanned folder if a front end fails before it has a deployment', async () => {
  await expect(readWith({ find: throwing(new TypeError()) })).rejects.toThrow('while reading the scanned folder');
});

it('takes neither a cancellation nor wrong usage for a bug', async () => {
  const [cancelled, usage] = [new Error('Cancelled'), new UsageError('Name a stack.')];
  await expect(readWith({}, { startReading: throwing(cancelled) })).rejects.toBe(cancelled);
  await expect(readWith({ evaluate: throwing(usage) })).rejects.toBe(usage);
});
