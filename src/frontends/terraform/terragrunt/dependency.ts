import { posix } from 'node:path';
import { type Deployment, environmentText } from '../../../model/deployment.js';
import { agree } from '../../../model/environment.js';
import { printableText, unknownValue, type Value } from '../../../model/value.js';
import { lazyObject } from '../expression/lazy.js';
import { type Reading, UNIT_FILES } from './reading.js';
import { isSwitch, type Section, setIn } from './section.js';

/** What `dependency.<name>` gives. `folder` is where its `config_path` starts. */
export function dependencyValue(name: string, block: Section, folder: string, reading: Reading): Value {
  let outputs: Value | undefined;
  return lazyObject({
    names: () => ['config_path', 'outputs'],
    read(key) {
      if (key === 'config_path') return block.get(key);
      if (key === 'inputs') {
        const message = `dependency.${name}.inputs is not read, since Terragrunt has removed it`;
        return unknownValue({ cause: 'unsupported', message, remedy: 'Use an output instead.', at: block.at });
      }
      if (key !== 'outputs') return undefined;
      outputs ??= outputsOf(`dependency.${name}`, block, folder, reading);
      return outputs;
    },
  });
}

function outputsOf(label: string, block: Section, folder: string, reading: Reading): Value {
  const { run, paths } = reading;
  const { at } = block;
  const missing = (message: string, remedy: string): Value =>
    unknownValue({ cause: 'lookup', message, remedy, at, blocker: { kind: 'outputs', cause: message, remedy } });
  const mocked = (what: string): Value =>
    missing(`${what}, and mock_outputs are never taken for values`, 'Give the variable with --var.');

  const [path, enabled, skips] = ['config_path', 'enabled', 'skip_outputs'].map((key) => setIn(block, key));
  const undecided = [path, enabled, skips].find((value) => value?.is === 'unknown');
  if (undecided?.is === 'unknown') return unknownValue(undecided.why);
  if (isSwitch(enabled, false) || isSwitch(skips, true)) return mocked(`${label} reads no outputs`);
  const written = printableText(path);
  if (written === undefined) return reading.refuse(label, at, 'its config_path is not plain text');

  const place = paths.located(folder, written);
  const root = UNIT_FILES.includes(posix.basename(place)) ? posix.dirname(place) : place;
  const candidates = run.peers.deployments.filter((deployment) => deployment.root === root);
  const target = counterpartOf(run.deployment, candidates);
  if (!target) {
    const [code, problem, remedy] =
      candidates.length > 0
        ? [
            'ambiguous-dependency',
            `has no one deployment with the workspace and env of ${run.deployment.id} (it has ${candidates.map(({ id }) => id).join(', ')})`,
            'Give it one under `deployments:` in ack-adopt.yaml, or give its values with --var.',
          ]
        : [
            'dependency-not-found',
            'is no scanned unit',
            'Scan a folder that holds both, and narrow the run with --only.',
          ];
    const message = `${label} of ${run.deployment.root} names ${root}, which ${problem}`;
    run.report({ severity: 'warning', code, message: `${message}, so its outputs are not known.`, remedy, at });
    return missing(message, remedy);
  }

  const outputs = run.peers.outputsOf(target.id, run, at);
  const mockNames = (): Iterable<string> | undefined => {
    const mocks = setIn(block, 'mock_outputs');
    return mocks?.is === 'unknown' ? undefined : mocks?.is === 'map' ? mocks.entries.keys() : [];
  };
  if (outputs.is !== 'map') return outputs;
  return lazyObject({
    names: () => outputs.entries.keys(),
    read(key) {
      const output = outputs.entries.get(key);
      // Terragrunt may fill the gap from the mocks, so reading it is no error, and `try` must not fall back.
      if (output || ![...(mockNames() ?? [key])].includes(key)) return output;
      return mocked(`${root} has no output ${key}`);
    },
  });
}

/** Terragrunt reads a dependency in the reader's environment, so another stage's deployment must not answer. */
function counterpartOf(reader: Deployment, candidates: readonly Deployment[]): Deployment | undefined {
  const wanted = stageOf(reader);
  const stages = candidates.map(stageOf);
  const names = stages.flatMap((stage) => [...stage.keys()]);
  // A unit that is deployed once may serve every stage, so it only must not contradict.
  const fits = candidates.length === 1 ? agree : Object.is;
  const [only, rival] = candidates.filter((_, index) =>
    names.every((name) => fits(stages[index]?.get(name), wanted.get(name))),
  );
  return rival ? undefined : only;
}

function stageOf({ env = {}, workspace }: Deployment): Map<string, string> {
  const stage = new Map(Object.entries(env).map(([name, value]) => [name, environmentText(value)]));
  if (workspace !== undefined) stage.set('TF_WORKSPACE', workspace);
  if (stage.get('TF_WORKSPACE') === 'default') stage.delete('TF_WORKSPACE');
  return stage;
}
