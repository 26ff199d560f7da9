import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { CLI } from '../support/cli.js';
import { project } from '../support/project.js';
import { observed, save } from './support.js';

/**
 * Runs a folder's scripts with the real ack-adopt, on a cluster that observes every object. `edit` may change each of
 * those, or drop it. A result's `writes` are the calls of Terraform, and those of kubectl that are not reads.
 * What kubectl applies from its standard input is left in the output folder, as `piped.json`.
 */
export async function scripts({ out }, edit = (object) => object) {
  const bin = project({});
  const { objects, logs } = await observed(out, bin);
  const list = JSON.parse(readFileSync(objects, 'utf8'));
  save(objects, JSON.stringify({ ...list, items: list.items.flatMap((object) => edit(object)) }));
  rmSync(path.join(out, 'ack-cluster'), { recursive: true, force: true });
  for (const file of [objects, ...logs]) cpSync(file, path.join(out, 'ack-cluster', path.basename(file)));

  const calls = path.join(bin, 'calls');
  const programs = {
    'ack-adopt': `exec '${process.execPath}' '${CLI}' "$@"`,
    terraform: `echo "terraform $*" >> '${calls}'; exit 1`,
    kubectl: `case "$*" in
      'get crd'*) echo crd/queues.sqs.services.k8s.aws ;;
      *custom-columns*) echo ack ;;
      'get deployments'*) echo '{"apiVersion":"v1","kind":"List","items":[]}' ;;
      get*) cat '${objects}' ;;
      logs*) grep -v '^saved at' '${logs[0]}' ;;
      *--dry-run* | wait*) ;;
      *' -') cat > piped.json; echo "$*" >> '${calls}' ;;
      *) echo "$*" >> '${calls}' ;;
    esac`,
  };
  for (const [name, body] of Object.entries(programs)) {
    save(path.join(bin, name), `#!/bin/sh\n${body}\n`);
    chmodSync(path.join(bin, name), 0o755);
  }
  return (command: string) => {
    save(calls, '');
    const env = { PATH: `${bin}:${process.env.PATH}` };
    const { status, stdout, stderr } = spawnSync('sh', ['-c', `./${command}`], { cwd: out, env, encoding: 'utf8' });
    return { status, output: stdout + stderr, writes: readFileSync(calls, 'utf8').split('\n').filter(Boolean) };
  };
}
