import { posix } from 'node:path';
import { AUTOMATIC_FILES } from '../../frontends/terraform/config/root-inputs.js';
import { addTo, groupBy } from '../../model/collections.js';

const VARIABLE_FILE = /\.tfvars(\.json)?$/i;
const BACKEND_FILE = /\.tfbackend$|(^|[/._-])backends?([/._-][^/]*)?\.(hcl|conf|config|tfvars)$/i;
const SAMPLE = /(^|[/._-])(examples?|samples?|templates?|fixtures?|tests)([/._-]|$)/i;
const SHARED = /^(common|shared|globals?|defaults?|base|all)$/i;
/** Words of a file's path that say what it is, and not which environment it is for. */
const FILLER =
  /^(terraform|tf|tfvars|tfbackend|json|hcl|conf|configs?|auto|vars|variables|values|inputs|envs?|environments?|workspaces?|backends?|s3|secrets?)$/i;
const USUAL_NAME =
  /(^|-)(dev|develop|development|test|testing|qa|uat|sit|int|integration|stage|staging|stg|sandbox|demo|(pre|non)?prod(uction)?|prd|live|dr)\d*(-|$)/i;

export interface EnvironmentFiles {
  /** By environment. */
  readonly variables: ReadonlyMap<string, readonly string[]>;
  readonly backends: ReadonlyMap<string, readonly string[]>;
  /** Variable and backend files for every environment. */
  readonly sharedVariables: readonly string[];
  readonly sharedBackends: readonly string[];
  /** Variable files that Terraform does not read unasked, and whose name says no environment. */
  readonly unplaced: readonly string[];
}

export function isVariableFile(file: string): boolean {
  return VARIABLE_FILE.test(file);
}

/** Finds the variable and backend files of each root by where they lie and what they are called. */
export class EnvironmentFileIndex {
  /** By root: each file, with the part of its path that may name an environment. */
  readonly #owned = new Map<string, { readonly file: string; readonly label: string }[]>();
  readonly #variableFiles: readonly string[];

  /** `codeFolders` are all that hold Terraform or Terragrunt code, modules included. */
  constructor(files: readonly string[], roots: readonly string[], codeFolders: ReadonlySet<string>) {
    this.#variableFiles = files.filter(isVariableFile);
    const byName = groupBy(roots, (root) => posix.basename(root));
    const apart: string[] = [];
    for (const file of files.filter((each) => isVariableFile(each) || BACKEND_FILE.test(each))) {
      const owner = nearest(codeFolders, file);
      if (owner === undefined) apart.push(file);
      else addTo(this.#owned, owner, { file, label: posix.relative(`/${owner}`, `/${file}`) });
    }

    // Apart from the code: `variables/prod/vpc.tfvars` or `variables/vpc/prod.tfvars`, for the one root called vpc.
    const rootCalled = (name: string): string | undefined =>
      byName.get(name)?.length === 1 ? byName.get(name)?.[0] : undefined;
    for (const [folder, beside] of groupBy(apart, posix.dirname)) {
      const folderName = posix.basename(folder);
      for (const file of beside) {
        const [byFile, byFolder] = [rootCalled(stemOf(file)), rootCalled(folderName)];
        if (byFile !== undefined) {
          const files = [...beside.filter((each) => SHARED.test(stemOf(each))), file];
          for (const each of files) addTo(this.#owned, byFile, { file: each, label: folderName });
        } else if (byFolder !== undefined) addTo(this.#owned, byFolder, { file, label: posix.basename(file) });
        else if (roots.length === 1) addTo(this.#owned, roots[0] ?? '.', { file, label: file });
      }
    }
  }

  /** The one variable file whose path ends so. */
  endingIn(tail: string): string | undefined {
    const suffix = `/${posix.normalize(tail).replace(/^(\.\.\/|\/)+/, '')}`;
    const [only, another] = this.#variableFiles.filter((file) => `/${file}`.endsWith(suffix));
    return another === undefined ? only : undefined;
  }

  /** `isEnvironment` vouches for a name that is not a usual one. */
  of(root: string, isEnvironment: (name: string) => boolean): EnvironmentFiles {
    const isAutomatic = (file: string): boolean =>
      posix.dirname(file) === root && AUTOMATIC_FILES.some((pattern) => pattern.test(posix.basename(file)));
    const own = (this.#owned.get(root) ?? []).filter(({ file, label }) => !isAutomatic(file) && !SAMPLE.test(label));
    const grouped = (wantsBackends: boolean): Map<string, string[]> => {
      const groups = new Map<string, string[]>();
      for (const { file, label } of own) {
        const isBackend = BACKEND_FILE.test(label) || BACKEND_FILE.test(posix.basename(file));
        const name = environmentIn(label);
        if (isBackend === wantsBackends && !groups.get(name)?.includes(file)) addTo(groups, name, file);
      }
      return groups;
    };
    const [variables, backends] = [grouped(false), grouped(true)];
    const sharedBackends = takeOut(backends, (name) => name === '' || SHARED.test(name));
    const sharedVariables = takeOut(variables, (name) => SHARED.test(name));
    // A folder such as `envs/` says that its files are environments, whatever they are called.
    const isShelved = (name: string): boolean =>
      own.some(
        ({ label }) => /(^|\/)(envs?|environments?|workspaces?)\//i.test(label) && environmentIn(label) === name,
      );
    const unplaced = takeOut(
      variables,
      (name) => name === '' || !(USUAL_NAME.test(name) || backends.has(name) || isShelved(name) || isEnvironment(name)),
    );
    return { variables, backends, sharedVariables, sharedBackends, unplaced };
  }
}

/** `envs/prod/terraform.tfvars`, `backend-prod.hcl` and `prod.s3.tfbackend` all give `prod`. */
function environmentIn(label: string): string {
  const parts = label.split('/');
  const words = (part: string): string[] => part.split(/[.-]/).filter((word) => word !== '' && !FILLER.test(word));
  const [folder = [], name = []] = [parts.slice(0, -1).flatMap(words), words(parts.at(-1) ?? '')];
  // The files of `prod/` are parts of one environment, unless their names tell regions or environments apart.
  const isPart = USUAL_NAME.test(folder.join('-')) && !USUAL_NAME.test(name.join('-')) && !/\d$/.test(name.join('-'));
  return (isPart ? folder : [...folder, ...name]).join('-');
}

function takeOut(groups: Map<string, string[]>, isTaken: (name: string) => boolean): string[] {
  const taken = [...groups].filter(([name]) => isTaken(name));
  for (const [name] of taken) groups.delete(name);
  return taken.flatMap(([, files]) => files);
}

function stemOf(file: string): string {
  return posix.basename(file).replace(/\..*/s, '');
}

function nearest(folders: ReadonlySet<string>, file: string): string | undefined {
  const folder = posix.dirname(file);
  if (folders.has(folder)) return folder;
  return folder === '.' ? undefined : nearest(folders, folder);
}
