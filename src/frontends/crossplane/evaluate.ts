import type { Deployment } from '../../model/deployment.js';
import { type Diagnostic, unlessUnreadable } from '../../model/diagnostic.js';
import type { Estate, EvaluatedDeployment } from '../../model/estate.js';
import { LIMITS } from '../../model/limits.js';
import { formatSpan } from '../../model/span.js';
import { unknownValue } from '../../model/value.js';
import { Accounts } from './accounts.js';
import { Cluster } from './cluster.js';
import { type Composed, Composer, type Unrendered } from './composition/composite.js';
import { type Managed, PASS_EXPORT, standalone } from './managed.js';
import { addressOf, COMPOSITE, controllerOf, isExported, type KubeObject, labelOf, textIn } from './objects.js';
import { isAwsManaged, isManaged } from './provider/table.js';
import { References } from './references.js';
import { resourceOf } from './resource.js';
import type { Scan } from './scan.js';

/** Pairs what the files declare with what the export shows. What only the export has is a resource too. */
export function evaluateDeployment(
  deployment: Deployment,
  files: readonly string[],
  exported: readonly KubeObject[],
  scan: Scan,
): Estate {
  const errors: Diagnostic[] = [];
  const declared = withoutRepeats(
    files.flatMap((file) => scan.code.get(file) ?? []),
    errors,
  );
  const cluster = new Cluster(withoutRepeats(exported, errors));
  const composed = composeAll(deployment, declared, cluster, scan, errors);
  const hasExport = deployment.state !== undefined;
  function asApplied(managed: Managed, sources: readonly KubeObject[]): Managed {
    const [kustomization] = sources.flatMap(({ at }) => scan.kustomized.changedBy.get(at.file) ?? []);
    if (kustomization === undefined) return managed;
    return managed.exported ? { ...managed, isPatched: true } : asKustomized(managed, kustomization, hasExport);
  }
  const inCode = [
    ...declared.filter(isManaged).map((one) => asApplied(standalone(one, cluster.twinOf(one)), [one])),
    ...composed.flatMap(({ origin, used, managed }) => managed.map((one) => asApplied(one, [origin, ...used]))),
  ];
  const paired = new Set(inCode.map((one) => one.exported));
  const others = cluster.objects.filter((object) => isManaged(object) && !paired.has(object));
  const all = [...inCode, ...others.map((object) => standalone(object, isExported(object) ? object : undefined))];

  const aws = all.filter(({ object }) => isAwsManaged(object));
  const context = {
    deployment,
    references: new References(deployment.id, all),
    accounts: new Accounts(aws, scan, deployment.account),
  };
  const unrendered = composed.flatMap((one) => one.unrendered).map((one) => notRendered(one, hasExport));
  const gaps = [
    ...errors,
    ...(hasExport ? [] : [...unrendered, ...scan.charts]),
    ...(files.length > 0 ? scan.unread : []),
  ];
  const used = composed.flatMap((one) => one.used).map(({ at }) => at.file);
  const evaluated: EvaluatedDeployment = {
    id: deployment.id,
    root: deployment.root,
    flavour: 'crossplane',
    files: [...new Set([...(files.length > 0 ? files : [deployment.root]), ...used])],
    stateFiles: deployment.state === undefined ? [] : [deployment.state],
    takesVariable: () => false,
    incomplete: gaps.map(({ message }) => message),
  };
  const resources = all.map((managed) => resourceOf(managed, context));
  const diagnostics = [...errors, ...unrendered];
  const units = composed.flatMap((one) => one.units);
  return { deployments: [evaluated], units, resources, assumptions: [], lookups: [], diagnostics };
}

/** The code's claims and composites, and then those that only the export has. */
function composeAll(
  { id }: Deployment,
  declared: readonly KubeObject[],
  cluster: Cluster,
  scan: Scan,
  errors: Diagnostic[],
): (Composed & { readonly origin: KubeObject })[] {
  let room = LIMITS.instancesPerRoot;
  function compose(origin: KubeObject, isFromExport: boolean): (Composed & { readonly origin: KubeObject })[] {
    const result = unlessUnreadable(() => new Composer(id, origin, scan, cluster, room).compose(isFromExport), errors);
    room -= (result?.managed.length ?? 0) + (result?.units.length ?? 0);
    return result ? [{ ...result, origin }] : [];
  }

  // `crossplane render` has done the work for the composites that its output names as owners.
  const owners = declared.filter(isManaged).flatMap((object) => controllerOf(object) ?? []);
  const rendered = new Set(owners.map((owner) => `${textIn(owner, 'kind')}/${textIn(owner, 'name')}`));
  const instances = declared.filter((one) => !isManaged(one) && !rendered.has(`${one.kind}/${one.name}`));
  const inCode = instances.flatMap((origin) => compose(origin, false));
  const paired = new Set(inCode.map(({ exported }) => exported));
  const isOutermost = (one: KubeObject): boolean => labelOf(one, COMPOSITE) === one.name && !controllerOf(one);
  const others = cluster.objects.filter((one) => scan.isInstance(one) && isOutermost(one) && !paired.has(one));
  return [...inCode, ...others.flatMap((origin) => compose(origin, true))];
}

function notRendered({ object, address, why }: Unrendered, hasExport: boolean): Diagnostic {
  const outcome = hasExport ? 'are taken from the export, and make no graph' : 'were not read';
  return {
    severity: hasExport ? 'note' : 'warning',
    code: 'composite-not-rendered',
    message: `The resources of ${address} ${outcome}, because ${why}.`,
    remedy: hasExport ? undefined : `${PASS_EXPORT} Or scan the output of \`crossplane render\`.`,
    at: object.at,
  };
}

/** kubectl applies a file in order, so the last declaration of an object stands. */
function withoutRepeats(objects: readonly KubeObject[], errors: Diagnostic[]): KubeObject[] {
  const byAddress = new Map<string, KubeObject>();
  for (const object of objects) {
    const address = addressOf(object);
    const earlier = byAddress.get(address);
    if (earlier) {
      const message = `${address} is also at ${formatSpan(earlier.at)}; the later one is used.`;
      errors.push({ severity: 'error', code: 'duplicate-object', message, remedy: 'Remove one.', at: object.at });
    }
    byAddress.set(address, object);
  }
  return [...byAddress.values()];
}

/** A patch may give it another name, or make it observe-only, and no reading of AWS would show that. */
function asKustomized(managed: Managed, kustomization: string, hasExport: boolean): Managed {
  const message = `${kustomization} may rename or change it`;
  if (hasExport) {
    const alternative = 'Whatever it became is in the inventory, from the export.';
    return { ...managed, skip: managed.skip ?? { reason: `The export lacks it, and ${message}.`, alternative } };
  }
  const remedy = `Scan the output of \`kustomize build\`. Or else: ${PASS_EXPORT}`;
  const exists = unknownValue({ cause: 'unsupported', message, remedy });
  return { ...managed, exists, doubts: [...managed.doubts, message], hold: { reason: `${message}.`, remedy } };
}
