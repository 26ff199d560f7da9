import path from 'node:path';
import { groupBy } from '../../../model/collections.js';
import { isKnown } from '../../../model/contents.js';
import { type Diagnostic, unlessUnreadable } from '../../../model/diagnostic.js';
import { jsonText } from '../../../model/json.js';
import { printableText, unknownValue, type Value } from '../../../model/value.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Findings } from '../findings.js';
import type { Library } from '../source/library.js';
import { entriesOf, field } from '../source/syntax.js';
import type { Template } from '../source/template.js';
import { invalidSamconfig, readSamFile } from './sam-files.js';
import { readOverrides, readTags } from './sam-options.js';
import { type Target, unreadTarget } from './target.js';

const { basename, dirname, join } = path.posix;

/** Other names than `samconfig` itself are for `--config-file`. */
const CONFIG_FILE = /^samconfig([-._](?!example|sample|template)[\w.-]+)?\.(toml|ya?ml)$/;
const DEFAULT_TEMPLATES = ['template.yaml', 'template.yml', 'template.json', 'template.processed.json'];

/** One environment of a samconfig file. */
interface Environment {
  readonly file: string;
  /** Those of `sam deploy`. */
  readonly options: ReadonlyMap<string, Value>;
  readonly template: Template | undefined;
  /** It deploys a file that is not there, and which may or may not be made from `template`. */
  readonly isDoubtful: boolean;
}

interface Folder {
  readonly environments: readonly Environment[];
  readonly errors: readonly Diagnostic[];
}

/** What the samconfig files of the workspace say about its templates. */
export class SamConfigs {
  readonly #files: ReadonlyMap<string, readonly string[]>;
  readonly #folders = new Map<string, Folder>();

  constructor(
    private readonly workspace: Workspace,
    private readonly library: Library,
  ) {
    this.#files = groupBy(
      workspace.files.filter((file) => CONFIG_FILE.test(basename(file))),
      dirname,
    );
  }

  /** What `sam deploy` would use for the template, or for its deployment as `stack`. */
  targetOf(template: Template, stack: string | undefined, findings: Findings): Target | undefined {
    const folders = foldersAbove(template.file).flatMap((folder) => this.#read(folder) ?? []);
    const errors = [...(folders[0]?.errors ?? [])];
    const candidates = folders
      .flatMap(({ environments }) => environments)
      .filter((environment) => environment.template === template)
      .filter(({ options }) => stack === undefined || (printableText(options.get('stack_name')) ?? stack) === stack);
    const targets = candidates.flatMap((each) => unlessUnreadable(() => this.#target(each), errors) ?? []);
    if (errors.length > 0) return unreadTarget(template, errors);

    const [first, rival] = candidates;
    if (!first) return undefined;
    const { file, isDoubtful } = first;
    const at = { file, line: 1 };
    if (!rival && !isDoubtful) {
      findings.assume({ message: `${template.file} is deployed as ${file} says, where no option says otherwise.`, at });
      return targets[0];
    }
    const problem = rival
      ? `${file} describes several deployments`
      : `${file} deploys a template that is not there, and may be made from ${template.file}`;
    const remedy = rival
      ? 'Pass --stack, --region and --parameters for the one to adopt.'
      : 'Pass --stack, --region and --parameters, or correct its template_file.';
    const message = `${problem}, so the parameters and tags that depend on that are unknown.`;
    findings.report({ severity: 'warning', code: 'ambiguous-stack', message, remedy, at });
    const undecided = unknownValue({ cause: 'input', message: problem, remedy, at });
    return commonTarget(candidates.some((each) => each.isDoubtful) ? [...targets, {}] : targets, undecided);
  }

  /** Each environment that deploys the template. */
  stacksOf(template: Template): { readonly file: string; readonly name: string | undefined }[] {
    return foldersAbove(template.file)
      .flatMap((folder) => this.#read(folder)?.environments ?? [])
      .filter((environment) => environment.template === template)
      .map(({ file, options }) => ({ file, name: printableText(options.get('stack_name')) }));
  }

  #target({ file, options }: Environment): Target {
    return {
      name: printableText(options.get('stack_name')),
      region: printableText(options.get('region')),
      parameters: readOverrides(this.workspace, file, options.get('parameter_overrides')),
      tags: readTags(file, options.get('tags')),
    };
  }

  #read(folder: string): Folder | undefined {
    const files = this.#files.get(folder);
    if (!files || this.#folders.has(folder)) return this.#folders.get(folder);
    // Of one name, SAM CLI takes `.toml` before `.yaml` before `.yml`, which is also how they sort.
    const used = [...groupBy(files, (file) => file.replace(/\.\w+$/, '')).values()].flatMap(([file]) => file ?? []);
    const errors: Diagnostic[] = [];
    const environments = used.flatMap((file) => unlessUnreadable(() => this.#environmentsIn(file), errors) ?? []);
    this.#folders.set(folder, { environments, errors });
    return { environments, errors };
  }

  #environmentsIn(file: string): Environment[] {
    const config = readSamFile(this.workspace, file);
    if (config.is !== 'map' && config.is !== 'null') throw invalidSamconfig(file, 'is not a map of environments');
    return [...entriesOf(config).values()].flatMap((environment) => {
      const options = optionsOf(environment, 'deploy');
      if (!['stack_name', 'parameter_overrides', 'tags'].some((name) => options.has(name))) return [];
      return { file, options, ...this.#sourceOf(environment, dirname(file)) };
    });
  }

  /** What is deployed is often the output of `sam build` or `sam package`, and so stands for their input. */
  #sourceOf(environment: Value, folder: string): Pick<Environment, 'template' | 'isDoubtful'> {
    const fileIn = (command: string, ...names: string[]): string | undefined => {
      const [name] = names.flatMap((each) => printableText(optionsOf(environment, command).get(each)) ?? []);
      return name === undefined ? undefined : join(folder, name.replaceAll('\\', '/'));
    };
    const packaged = fileIn('package', 'output_template_file');
    const [named] = ['deploy', 'package', 'build']
      .flatMap((command) => fileIn(command, 'template_file', 'template') ?? [])
      .filter((file) => file !== packaged && !file.split('/').includes('.aws-sam'));
    if (named !== undefined && this.workspace.hasFile(named)) {
      return { template: this.library.scanned(named), isDoubtful: false };
    }
    const [template] = DEFAULT_TEMPLATES.flatMap((name) => this.library.scanned(join(folder, name)) ?? []);
    return { template, isDoubtful: named !== undefined };
  }
}

/** Nearest first. */
function foldersAbove(file: string): string[] {
  const folder = dirname(file);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}

function optionsOf(environment: Value, command: string): ReadonlyMap<string, Value> {
  return new Map(['global', command].flatMap((section) => [...entriesOf(field(environment, section, 'parameters'))]));
}

/** What all the targets agree on. A default must not stand in for what only some of them set. */
function commonTarget(targets: readonly Target[], undecided: Value): Target {
  function common(values: readonly (Value | undefined)[]): Value | undefined {
    if (values.every((value) => value === undefined)) return undefined;
    const texts = new Set(values.map((value) => (value && isKnown(value) ? jsonText(value) : undefined)));
    return texts.size === 1 && !texts.has(undefined) ? values[0] : undecided;
  }
  const names = targets.flatMap(({ parameters }) => [...(parameters?.keys() ?? [])]);
  const valueFor = (name: string): Value => common(targets.map(({ parameters }) => parameters?.get(name))) ?? undecided;
  return {
    parameters: new Map(names.map((name) => [name, valueFor(name)])),
    tags: common(targets.map(({ tags }) => tags)),
  };
}
