import type { Deployment } from '../../model/deployment.js';
import { InputError, unlessUnreadable } from '../../model/diagnostic.js';
import { locationIn } from '../../model/environment.js';
import type { StateFiles, StateMatcher } from '../frontend.js';
import { isClusterExport } from '../state-files.js';
import { CLAIM_NAME, COMPOSITE, fieldIn, isExported, type KubeObject, labelOf, typeOf } from './objects.js';
import { isManaged } from './provider/table.js';
import type { ObjectFiles, Scan } from './scan.js';

/** The saved output of `kubectl get managed`, which is Crossplane's state. */
export class ExportFiles implements StateFiles {
  readonly #names = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly files: ObjectFiles,
    private readonly scan: Scan,
    /** The files of each root that has code. */
    private readonly roots: ReadonlyMap<string, readonly string[]>,
    private readonly given: readonly string[],
  ) {}

  accepts(file: string): boolean {
    if (!this.scan.exports.includes(file) && !isClusterExport(this.files.workspace, file)) return false;
    if (this.files.read(file).some((object) => isManaged(object) && isExported(object))) return true;
    throw new InputError({
      code: 'invalid-state',
      message: `${file} holds no managed resource that a cluster has stored.`,
      remedy: 'Save it with `kubectl get managed --all-namespaces -o yaml`. Manifests belong in the scanned folder.',
      at: { file, line: 1 },
    });
  }

  accountOf(file: string): string | undefined {
    const arns = this.files.read(file).map(({ body }) => fieldIn(body, 'status', 'atProvider', 'arn'));
    const [only, another] = new Set(arns.flatMap((arn) => locationIn(arn).account ?? []));
    return another === undefined ? only : undefined;
  }

  matcher(deployments: readonly Deployment[]): StateMatcher {
    return (file) => (this.accepts(file) ? best(deployments, ({ root }) => this.#overlap(file, root)) : undefined);
  }

  /** An export in the scanned folder needs no `--state`, if it and a root fit each other best. */
  defaultFor({ id, root }: Deployment): string | undefined {
    if (this.scan.exports.includes(root)) return root;
    if (id !== root) return undefined;
    const scanned = this.scan.exports.filter((file) => !this.given.includes(file));
    const [file, rival] = best(scanned, (one) => this.#overlap(one, root));
    if (file === undefined || rival !== undefined) return undefined;
    const owners = best([...this.roots.keys()], (one) => this.#overlap(file, one));
    return owners.length === 1 && owners[0] === root ? file : undefined;
  }

  /** How many of the root's objects the export shows. */
  #overlap(file: string, root: string): number {
    const names = this.#names.get(file) ?? new Set(unlessUnreadable(() => this.files.read(file))?.flatMap(namesIn));
    this.#names.set(file, names);
    const declared = (this.roots.get(root) ?? []).flatMap((one) => this.scan.code.get(one) ?? []);
    return declared.filter((one) => names.has(`${isManaged(one) ? typeOf(one) : ''}/${one.name}`)).length;
  }
}

/** A composed resource also stands for its claim and its composite, whose kinds it does not give. */
function namesIn(object: KubeObject): string[] {
  const owners = [CLAIM_NAME, COMPOSITE].flatMap((label) => labelOf(object, label) ?? []);
  return [`${typeOf(object)}/${object.name}`, ...owners.map((name) => `/${name}`)];
}

function best<T>(candidates: readonly T[], scoreOf: (candidate: T) => number): T[] {
  const scores = candidates.map(scoreOf);
  const highest = scores.reduce((a, b) => Math.max(a, b), 1);
  return candidates.filter((_, index) => scores[index] === highest);
}
