import { KINDS_BY_ID } from '../../kinds/index.js';
import { type AdoptionRecord, isObject, objectsOf, type RecordedObject } from '../../record/record.js';
import { blocks, bullets, code, codeBlock } from '../../text/markdown.js';
import { CLUSTER_FOLDER, PREREQUISITES_FILE } from '../../workspace/output-paths.js';
import { hasRoleFile } from '../cluster-files.js';
import { KRO_ROLE_FILE, kroRole } from '../kro-role.js';
import { accountBindings } from './accounts.js';
import { ackTagsFirst } from './ack-tags-first.js';
import { NONE, type PageInput } from './context.js';
import { controllers, type Need } from './controllers.js';

export function prerequisites(input: PageInput): string {
  const { plan, record, deployment } = input;
  if (!record.resources.some(isObject)) return NONE;
  const accounts = [...new Set(plan.objects.flatMap(({ account }) => account ?? []))].sort();
  const namespaces = [...new Set(plan.objects.flatMap(({ namespace }) => namespace ?? []))].sort();

  return blocks(
    bullets([
      ...(deployment === undefined
        ? []
        : [`The cluster needs [the controllers and their permissions](../${PREREQUISITES_FILE}).`]),
      `The controllers must act in ${accounts.length > 0 ? `account ${accounts.join(' and ')}` : 'the account that holds the resources'}. ` +
        'An object has no account of its own: its namespace and the controller decide. In the wrong one, ACK creates duplicates.',
      ...(namespaces.length > 0 ? [`These namespaces must exist: ${namespaces.map(code).join(', ')}.`] : []),
      'A controller logs the values in which a read-only object differs from AWS, **secrets included**, such as a ' +
        "function's environment. Limit who can read its log.",
      'The steps below need `bash`, `kubectl` and `ack-adopt` on your PATH.',
      'From promotion to release, let the IaC change none of these resources, or the two ' +
        'would write in turn. If you cannot rule that out, stop its pipeline.',
    ]),
    deployment === undefined && clusterPrerequisites(record),
    ackTagsFirst(input),
  );
}

/** The policy and the role replace those of earlier waves, so they cover every run's objects. */
export function clusterPrerequisites(record: AdoptionRecord): string {
  const recorded = objectsOf(record);
  if (recorded.length === 0) return NONE;
  return blocks(
    accountBindings(record),
    controllers(needsOf(recorded), record.bindings?.[0]?.by === 'selector'),
    kro(record),
  );
}

function needsOf(objects: readonly RecordedObject[]): Need[] {
  return objects.flatMap((object) => {
    const kind = KINDS_BY_ID.get(`${object.service}/${object.kind}`);
    return kind ? { kind, ignoresDrift: object.ignoredDrift !== undefined } : [];
  });
}

function kro(record: AdoptionRecord): string | undefined {
  const role = kroRole(record);
  if (!role) return undefined;
  return blocks(
    '### kro',
    'The graphs need kro 0.9.0 or later, with no feature gate. Unless kro runs with unrestricted access, it needs RBAC ' +
      "for their Kinds. With EKS Capabilities, bind this role to the kro capability's access entry.",
    hasRoleFile(record)
      ? `The role is ${code(`${CLUSTER_FOLDER}/${KRO_ROLE_FILE}`)}.`
      : codeBlock('yaml', [
          `apiVersion: ${role.apiVersion}`,
          `kind: ${role.kind}`,
          `metadata: ${JSON.stringify(role.metadata)}`,
          'rules:',
          ...role.rules.flatMap(({ apiGroups, resources, verbs }) => [
            `  - apiGroups: [${apiGroups.join(', ')}]`,
            `    resources: [${resources.join(', ')}]`,
            `    verbs: [${verbs.join(', ')}]`,
          ]),
        ]),
  );
}
