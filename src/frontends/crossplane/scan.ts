import { type Diagnostic, unlessUnreadable } from '../../model/diagnostic.js';
import type { Workspace } from '../../workspace/workspace.js';
import { chartOf, readObjects } from './files.js';
import { type Kustomized, readKustomizations } from './kustomize.js';
import { Library } from './library.js';
import { PASS_EXPORT } from './managed.js';
import { fieldIn, isExported, type KubeObject, textIn, typeOf } from './objects.js';
import { isAwsManaged, isManaged } from './provider/table.js';

export const DEFINITION = 'compositeresourcedefinition.apiextensions.crossplane.io';
export const COMPOSITION = 'composition.apiextensions.crossplane.io';
/** Only claims and composites have these. */
const CHOOSING_FIELDS = ['compositionRef', 'compositionSelector'];

/** What the scanned folder and `--state` hold of Crossplane. */
export interface Scan {
  /** The managed resources, claims and composites that the code declares, by file. */
  readonly code: ReadonlyMap<string, readonly KubeObject[]>;
  /** The files that a cluster's managed resources were saved to. */
  readonly exports: readonly string[];
  readonly library: Library;
  readonly kustomized: Kustomized;
  /** Whether it is a claim or a composite. */
  isInstance(object: KubeObject): boolean;
  readonly diagnostics: readonly Diagnostic[];
  /** The errors of the files that could not be read. */
  readonly unread: readonly Diagnostic[];
  /** The warnings of the Helm charts, whose templates may hold parts of any resource. */
  readonly charts: readonly Diagnostic[];
}

/** Parses each file once. */
export class ObjectFiles {
  readonly diagnostics: Diagnostic[] = [];
  readonly #parsed = new Map<string, readonly KubeObject[]>();

  constructor(readonly workspace: Workspace) {}

  /** Throws an `InputError`. */
  read(file: string): readonly KubeObject[] {
    const objects = this.#parsed.get(file) ?? readObjects(this.workspace, file, this.diagnostics);
    this.#parsed.set(file, objects);
    return objects;
  }
}

/** `own` are the files that name one of Crossplane's API groups, and `manifests` the texts of all that name any. */
export function scanFiles(
  files: ObjectFiles,
  own: readonly string[],
  manifests: ReadonlyMap<string, string>,
  stateFiles: readonly string[],
): Scan {
  const { workspace } = files;
  const kustomized = readKustomizations(workspace);
  const unread: Diagnostic[] = [];
  const charts = new Map<string, string>();
  const objects = new Map<string, readonly KubeObject[]>();
  function read(file: string): void {
    const chart = chartOf(workspace, file);
    if (chart !== undefined) charts.set(chart, file);
    if (chart !== undefined || kustomized.patches.has(file) || objects.has(file)) return;
    // A `--state` that cannot be read is reported when it is assigned.
    objects.set(file, unlessUnreadable(() => files.read(file), stateFiles.includes(file) ? [] : unread) ?? []);
  }

  own.forEach(read);
  const types = instanceTypes([...objects.values()].flat());
  // A claim's file names only the API group of its definition.
  const groups = [...new Set(Array.from(types, (type) => `${type.slice(type.indexOf('.') + 1)}/`))];
  for (const [file, text] of manifests) {
    if ([...groups, ...CHOOSING_FIELDS].some((sign) => text.includes(sign))) read(file);
  }

  const isInstance = (object: KubeObject): boolean => types.has(typeOf(object));
  const code = new Map<string, readonly KubeObject[]>();
  const exports: string[] = [];
  const passedOver: Diagnostic[] = [];
  for (const [file, all] of objects) {
    // `crossplane render` repeats the composite, with a status, above its resources.
    const isWritten = (object: KubeObject): boolean =>
      isInstance(object) && !fieldIn(object.body, 'status', 'conditions');
    const declared = all.filter((object) => !isExported(object) && (isManaged(object) || isWritten(object)));
    const isExport = all.some((object) => isExported(object) && isAwsManaged(object));
    const stray = all.find((object) => isInstance(object) && isExported(object) !== isExport);
    if (stray && !stateFiles.includes(file)) passedOver.push(notComposed(stray, isExport));
    const undefinedOne = all.find((object) => !isInstance(object) && !isExported(object) && choosesComposition(object));
    if (undefinedOne) passedOver.push(withoutDefinition(undefinedOne));
    if (isExport) exports.push(file);
    else if (!stateFiles.includes(file) && declared.some((object) => isAwsManaged(object) || isInstance(object)))
      code.set(file, declared);
  }
  const library = new Library([...objects.values()].flat().filter((object) => !isManaged(object)));
  const warnings = Array.from(charts, ([chart, file]) => notRendered(chart, file));
  const diagnostics = [...unread, ...warnings, ...passedOver];
  return { code, exports, library, kustomized, isInstance, diagnostics, unread, charts: warnings };
}

function instanceTypes(objects: readonly KubeObject[]): Set<string> {
  const types = objects.flatMap((object) => {
    const { body } = object;
    const composed = textIn(body, 'spec', 'compositeTypeRef', 'apiVersion')?.split('/')[0];
    const group = typeOf(object) === DEFINITION ? textIn(body, 'spec', 'group') : composed;
    if (group === undefined || ![DEFINITION, COMPOSITION].includes(typeOf(object))) return [];
    const kinds = ['names', 'claimNames', 'compositeTypeRef'].flatMap((key) => textIn(body, 'spec', key, 'kind') ?? []);
    return kinds.map((kind) => typeOf({ kind, group }));
  });
  return new Set(types);
}

function choosesComposition({ body }: KubeObject): boolean {
  return CHOOSING_FIELDS.some((key) => fieldIn(body, 'spec', key) ?? fieldIn(body, 'spec', 'crossplane', key));
}

function withoutDefinition({ kind, name, at }: KubeObject): Diagnostic {
  return {
    severity: 'warning',
    code: 'composite-not-rendered',
    message: `The ${kind} ${name} chooses a Composition, but its XRD is not in the scanned folder, so it was not read.`,
    remedy:
      'Scan a folder that holds the XRD and the Composition too, or pass the output of `kubectl get managed -o yaml` as --state.',
    at,
  };
}

function notComposed({ kind, name, at }: KubeObject, isInExport: boolean): Diagnostic {
  const why = isInExport ? 'is a manifest in an export' : 'was saved from a cluster without its managed resources';
  return {
    severity: 'warning',
    code: 'composite-not-rendered',
    message: `The ${kind} ${name} ${why}, so the claims and composites like it in ${at.file} were not read.`,
    remedy: isInExport ? 'Move the manifests to a file of their own.' : PASS_EXPORT,
    at,
  };
}

function notRendered(chart: string, file: string): Diagnostic {
  return {
    severity: 'warning',
    code: 'helm-not-rendered',
    message: `The Helm chart in ${chart} has Crossplane objects among its templates, which were not read.`,
    remedy: 'Scan the output of `helm template`, or pass the output of `kubectl get managed -o yaml` as --state.',
    at: { file, line: 1 },
  };
}
