import type { Deployment } from '../../model/deployment.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { Estate, EvaluatedDeployment } from '../../model/estate.js';
import { formatSpan } from '../../model/span.js';
import { unknownValue } from '../../model/value.js';
import { Accounts } from './accounts.js';
import { Cluster } from './cluster.js';
import { type Managed, PASS_EXPORT, standalone } from './managed.js';
import { addressOf, isExported, type KubeObject } from './objects.js';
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
  const inCode = declared.filter(isManaged).map((one) => asApplied(standalone(one, cluster.twinOf(one)), one, scan));
  const paired = new Set(inCode.map((one) => one.exported));
  const others = cluster.objects.filter((object) => isManaged(object) && !paired.has(object));
  const all = [...inCode, ...others.map((object) => standalone(object, isExported(object) ? object : undefined))];

  const aws = all.filter(({ object }) => isAwsManaged(object));
  const context = {
    deployment,
    references: new References(deployment.id, all),
    accounts: new Accounts(aws, scan.library, deployment.account),
  };
  const unrendered = declared.filter((object) => !isManaged(object) && deployment.state === undefined);
  const warnings = unrendered.map(
    (object): Diagnostic => ({
      severity: 'warning',
      code: 'composite-not-rendered',
      message: `The resources of ${addressOf(object)} were not read.`,
      remedy: PASS_EXPORT,
      at: object.at,
    }),
  );
  const evaluated: EvaluatedDeployment = {
    id: deployment.id,
    root: deployment.root,
    flavour: 'crossplane',
    files: files.length > 0 ? files : [deployment.root],
    stateFiles: deployment.state === undefined ? [] : [deployment.state],
    takesVariable: () => false,
    incomplete: [...errors, ...warnings, ...(files.length > 0 ? scan.unread : [])].map(({ message }) => message),
  };
  const resources = all.map((managed) => resourceOf(managed, context));
  const diagnostics = [...errors, ...warnings];
  return { deployments: [evaluated], units: [], resources, assumptions: [], lookups: [], diagnostics };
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

/** `origin` is the manifest that the resource comes from: its own, or its claim. */
function asApplied(managed: Managed, origin: KubeObject, { kustomized }: Scan): Managed {
  const kustomization = kustomized.changedBy.get(origin.at.file);
  if (kustomization === undefined || managed.exported) return managed;
  const message = `${kustomization} may rename or change it`;
  const remedy = `Scan the output of \`kustomize build\`. Or else: ${PASS_EXPORT}`;
  const exists = unknownValue({ cause: 'unsupported', message, remedy });
  return { ...managed, exists, doubts: [...managed.doubts, message] };
}
