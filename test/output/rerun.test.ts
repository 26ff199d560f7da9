import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { ackAdopt, CLI, filesIn, generate } from '../support/cli.js';
import { project } from '../support/project.js';

const bucket = (name, awsName = name) => `resource "aws_s3_bucket" "${name}" { bucket = "acme-${awsName}" }\n`;
const many = (count, prefix) =>
  `resource "aws_s3_bucket" "b" {\n count = ${count}\n bucket = "${prefix}-\${count.index}"\n}`;

function generated(files) {
  const directory = project(files);
  const { out } = generate(directory);
  const change = (file, text) => {
    mkdirSync(path.dirname(path.join(directory, file)), { recursive: true });
    writeFileSync(path.join(directory, file), text);
  };
  return { directory, out, change, before: filesIn(out) };
}

it('is byte-identical for the same input, wherever that lies', () => {
  const files = {
    'main.tf': bucket('a') + bucket('b'),
    'stack.yaml': 'Resources: { Jobs: { Type: "AWS::SQS::Queue" } }',
  };
  const [first, second] = [generated(files), generated(files)];
  expect(second.before).toEqual(first.before);
  generate(first.directory);
  expect(filesIn(first.out)).toEqual(first.before);
});

describe('a rerun', () => {
  it('refuses to overwrite an edited file, and changes nothing, until forced', () => {
    const { directory, out, change } = generated({ 'main.tf': bucket('a') });
    appendFileSync(path.join(out, 's3-bucket-a.yaml'), '# mine\n');
    const edited = filesIn(out);
    change('main.tf', bucket('a') + bucket('b'));

    expect(generate(directory)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/s3-bucket-a.yaml.*--force/),
    });
    expect(filesIn(out)).toEqual(edited);
    expect(generate(directory, '--force').text('s3-bucket-a.yaml')).not.toContain('# mine');
  });

  it('refuses to overwrite a file that is not ours, and leaves the others', () => {
    const directory = project({
      'main.tf': bucket('a'),
      'ack-adoption/kustomization.yaml': 'mine',
      'ack-adoption/notes.md': 'mine',
    });
    expect(generate(directory).status).toBe(2);
    expect(generate(directory, '--force').text('notes.md')).toBe('mine');
  });

  it('removes its own stale files, but not edited ones', () => {
    const { directory, out, change } = generated({ 'main.tf': bucket('a') + bucket('b') + bucket('c') });
    appendFileSync(path.join(out, 's3-bucket-c.yaml'), '# mine\n');
    change('main.tf', bucket('a'));
    const { diagnostics } = generate(directory);
    expect(Object.keys(filesIn(out)).filter((file) => file.startsWith('s3-'))).toEqual([
      's3-bucket-a.yaml',
      's3-bucket-c.yaml',
    ]);
    expect(diagnostics).toMatchObject([{ code: 'stale-file', message: expect.stringContaining('s3-bucket-c.yaml') }]);
  });

  it('does not take line endings from Git for an edit', () => {
    const { directory, out, before } = generated({ 'main.tf': bucket('a') });
    writeFileSync(path.join(out, 's3-bucket-a.yaml'), before['s3-bucket-a.yaml'].replaceAll('\n', '\r\n'));
    expect(generate(directory, '--observe').status).toBe(0);
  });

  it('renames nothing when a resource of the same name is added', () => {
    const { directory, change } = generated({ 'prod/main.tf': bucket('logs', 'prod') });
    change('dev/main.tf', bucket('logs', 'dev'));
    const names = generate(directory).resources.map(({ root, name }) => [root, name]);
    expect(Object.fromEntries(names)).toEqual({ prod: 'logs', dev: 'dev-logs' });
  });

  it('removes nothing outside the folder, whatever adoption.json says', () => {
    const { directory, out } = generated({ 'main.tf': bucket('a') });
    const record = JSON.parse(readFileSync(path.join(out, 'adoption.json'), 'utf8'));
    record.unsealed['../main.tf'] = record.sources[0].digest;
    writeFileSync(path.join(out, 'adoption.json'), JSON.stringify(record));
    generate(directory);
    expect(existsSync(path.join(directory, 'main.tf'))).toBe(true);
  });

  it.each([
    ['{"formatVersion": 3}', /Upgrade ack-adopt/],
    ['{"formatVersion": 2}', /is damaged/],
  ])('stops at an adoption.json of %s', (record, message) => {
    const { directory, change } = generated({ 'main.tf': bucket('a') });
    change('ack-adoption/adoption.json', record);
    expect(generate(directory)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

it.each(['.', '..', 'modules', 'modules/logs', 'link'])('refuses --out %s, which holds source files', (out) => {
  const files = {
    'infra/main.tf': 'module "m" { source = "./modules/logs" }',
    'infra/modules/logs/main.tf': bucket('a'),
  };
  const cwd = path.join(project(files), 'infra');
  symlinkSync('modules', path.join(cwd, 'link'));
  const { status, stderr } = ackAdopt(['generate', '.', '--out', out, '--force'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/holds source files/)]);
});

describe('a run that cannot finish', () => {
  it('leaves the previous output whole when the disk refuses a file', () => {
    const { directory, out, change, before } = generated({ 'main.tf': many(3, 'old') });
    change('main.tf', many(300, 'new'));
    // With the signal ignored, a file size limit fails a write just as a full disk does.
    const limited = spawnSync('bash', [
      '-c',
      'trap "" XFSZ; ulimit -f 16; exec "$@"',
      '-',
      process.execPath,
      CLI,
      'generate',
      directory,
    ]);
    expect([limited.status, String(limited.stderr)]).toEqual([1, expect.stringMatching(/cannot be written/)]);
    expect(filesIn(out)).toEqual(before);
  });

  it('leaves the previous output whole when killed while writing, and the next run recovers', async () => {
    const { directory, out, change, before } = generated({ 'main.tf': many(3, 'old') });
    change('main.tf', many(4000, 'new'));
    const run = spawn(process.execPath, [CLI, 'generate', directory]);
    while (!existsSync(path.join(out, '.ack-adopt-staging/1')) && run.exitCode === null) await sleep(1);
    run.kill('SIGKILL');
    await once(run, 'close');

    const visible = Object.entries(filesIn(out)).filter(([file]) => !file.startsWith('.ack-adopt'));
    expect(Object.fromEntries(visible)).toEqual(before);
    change('main.tf', many(3, 'old'));
    expect(generate(directory).status).toBe(0);
    expect(filesIn(out)).toEqual(before);
  });

  it.each(['SIGINT', 'SIGTERM'])('moves all its files into place before %s ends it', async (signal) => {
    const { directory, out, change } = generated({ 'main.tf': many(3, 'old') });
    change('main.tf', many(1500, 'new'));
    const run = spawn(process.execPath, [CLI, 'generate', directory]);
    while (!existsSync(path.join(out, '.ack-adopt-staging')) && run.exitCode === null) await sleep(1);
    run.kill(signal);
    expect(await once(run, 'close')).toEqual([null, signal]);

    const files = filesIn(out);
    expect(ackAdopt(['audit', out]).status).toBe(0);
    expect(Object.keys(files).filter((file) => file.startsWith('.ack-adopt'))).toEqual([]);
    expect(Object.values(files).filter((text) => text.includes('name: new-'))).toHaveLength(1500);
  });

  it('is refused by the audit, and finished by the next run, when killed while moving its files into place', () => {
    const { directory, out, change, before } = generated({ 'main.tf': bucket('a') });
    const next = generated({ 'main.tf': bucket('a', 'renamed') }).before;
    change('ack-adoption/s3-bucket-a.yaml', next['s3-bucket-a.yaml']);
    change('ack-adoption/.ack-adopt-staging/1', next['adoption.json']);
    change(
      'ack-adoption/.ack-adopt-staging/journal',
      JSON.stringify({ write: ['s3-bucket-a.yaml', 'adoption.json'], remove: [] }),
    );
    expect(ackAdopt(['audit', directory])).toMatchObject({ status: 2, stderr: expect.stringMatching(/not finished/) });
    expect(generate(directory).status).toBe(0);
    expect(filesIn(out)).toEqual(before);
  });
});

it("does not interleave concurrent runs: the folder is one run's output", async () => {
  const directory = project({ 'main.tf': many(200, 'logs') });
  const runs = ['a', 'b', 'c'].map((namespace) =>
    spawn(process.execPath, [CLI, 'generate', directory, '--namespace', namespace]),
  );
  expect((await Promise.all(runs.map((run) => once(run, 'close')))).map(([status]) => status)).toEqual([0, 0, 0]);
  const manifests = Object.entries(filesIn(path.join(directory, 'ack-adoption'))).filter(([file]) =>
    file.startsWith('s3-'),
  );
  expect(new Set(manifests.map(([, text]) => /namespace: (\w)/.exec(text)[1])).size).toBe(1);
});
