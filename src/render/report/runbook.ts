import { allControllers } from '../../catalog/catalog.js';
import { ACK_TAG_PREFIX } from '../../mapping/tags.js';
import { shellWord } from '../../model/shell.js';
import type { AckObject } from '../../plan/plan.js';
import type { ManifestFile } from '../manifests.js';
import { blocks, codeBlock } from '../markdown.js';
import { NONE, type ReportInput } from './context.js';
import { CONTROLLER_NAMESPACE, servicesOf } from './prerequisites.js';

const FOLDER = 'ack-cluster';
const OBJECTS_FILE = `${FOLDER}/objects.json`;
const LOG_FILE = `${FOLDER}/controllers.log`;

/** The live proof pastes these blocks into a shell, and finds them by their bold leads. */
export function verifyAndRollBack({ manifests, plan }: ReportInput): string {
  const files = manifests.files.filter((file) => !file.isHeldBack && file.is !== 'graph');
  if (files.length === 0) return NONE;
  const objects = files.flatMap((file) => file.objects);
  const all = selection(files);
  return blocks(
    '**1. Check.**',
    codeBlock('sh', [`kubectl apply --dry-run=client ${all}`]),
    '**2. Observe.**',
    codeBlock('sh', [
      `kubectl annotate --local --overwrite -o json ${all} services.k8s.aws/read-only=true | kubectl apply -f -`,
    ]),
    '**3. Verify.**',
    codeBlock('sh', [...saveObjects(objects), ...saveLogs(objects)]),
    '**4. Promote.**',
    codeBlock('sh', [`kubectl delete ${all} &&`, `  kubectl apply ${all}`]),
    '**Roll back.** Deleting an object leaves its AWS resource as it is.',
    codeBlock('sh', [`kubectl delete ${all}`]),
    plan.objects.some(({ resource }) => resource.dialect === 'terraform') &&
      codeBlock('hcl', [
        'provider "aws" {',
        '  ignore_tags {',
        `    key_prefixes = ["${ACK_TAG_PREFIX}"]`,
        '    keys         = ["app.kubernetes.io/managed-by", "kro.run/kro-version"]',
        '  }',
        '}',
      ]),
  );
}

/** Patterns keep a command short however many files there are. kubectl expands them itself. */
function selection(files: readonly ManifestFile[]): string {
  const prefixes = new Set(files.map(({ path }) => path.slice(0, path.indexOf('-'))));
  return Array.from(prefixes, (prefix) => `-f '${prefix}-*.yaml'`).join(' ');
}

function saveObjects(objects: readonly AckObject[]): string[] {
  const types = new Set(objects.map(({ kind }) => `${kind.crd.plural}.${kind.service}.services.k8s.aws`));
  const [namespace, ...others] = new Set(objects.map((object) => object.namespace));
  const scope = namespace === undefined ? [] : ['--namespace', shellWord(namespace)];
  const get = [
    'kubectl get',
    ...(others.length > 0 ? ['--all-namespaces'] : scope),
    '-o json',
    [...types].sort().join(','),
  ];
  return [`mkdir -p ${FOLDER} && echo '*' >${FOLDER}/.gitignore`, `${get.join(' ')} >${OBJECTS_FILE}`];
}

function saveLogs(objects: readonly AckObject[]): string[] {
  const charts = servicesOf(objects).flatMap((service) => allControllers().get(service)?.chart ?? []);
  const selector = `app.kubernetes.io/name in (${charts.join(',')})`;
  return [
    `date -u '+saved at %Y-%m-%dT%H:%M:%SZ' >${LOG_FILE}`,
    `kubectl logs --namespace ${CONTROLLER_NAMESPACE} --selector '${selector}' --prefix --tail=-1 >>${LOG_FILE}`,
  ];
}
