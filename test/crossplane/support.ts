import { stringify } from 'yaml';
import { compile } from '../../src/compile.js';
import { project } from '../support/project.js';

export const ACCOUNT = '123456789012';

/** Several objects as one YAML file. */
export function manifests(...objects: object[]): string {
  return objects
    .map((object) => stringify(object, { aliasDuplicateObjects: false, version: '1.1', directives: false }))
    .join('---\n');
}

/** `kind` is `sqs/Queue`, and may end in a version: `s3/Bucket/v1beta2`. A namespace makes it the namespaced kind. */
export function managed(kind: string, name: string | undefined, forProvider = {}, { metadata = {}, ...spec } = {}) {
  const [service, short, version = 'v1beta1'] = kind.split('/');
  const region = service === 'iam' ? {} : { region: 'eu-west-1' };
  return {
    apiVersion: `${service}.aws${metadata.namespace ? '.m' : ''}.upbound.io/${version}`,
    kind: short,
    metadata: { name, ...metadata },
    spec: { forProvider: { ...region, ...forProvider }, ...spec },
  };
}

/** The object as the cluster stores it, once the provider has seen the resource. */
export function stored(object, externalName: string, atProvider = {}, synced = 'True') {
  const { metadata, spec } = object;
  const annotations = { ...metadata.annotations, 'crossplane.io/external-name': externalName };
  return {
    ...object,
    metadata: { ...metadata, annotations, uid: `uid-${metadata.name}`, resourceVersion: '7' },
    spec: { deletionPolicy: 'Delete', managementPolicies: ['*'], providerConfigRef: { name: 'default' }, ...spec },
    status: { atProvider: { id: externalName, ...atProvider }, conditions: [{ type: 'Synced', status: synced }] },
  };
}

/** As `kubectl get -o yaml` prints them. */
export function exported(...items: object[]): string {
  return manifests({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
}

export async function adopt(files, options = {}) {
  const directory = project(files);
  const { plan, graphs } = await compile({ directory, account: ACCOUNT, region: 'us-east-1', ...options });
  function entry(suffix: string) {
    const [found, another] = plan.entries.filter(({ resource }) => resource.address.endsWith(suffix));
    if (!found || another)
      throw new Error(`${suffix} is not one of ${plan.entries.map((one) => one.resource.address)}`);
    return found;
  }
  return {
    plan,
    graphs,
    entry,
    spec: (suffix: string) => entry(suffix).object.spec,
    reasons: (suffix: string) => entry(suffix).reasons.join('\n'),
    verdicts: Object.fromEntries(plan.entries.map(({ resource, verdict }) => [resource.address, verdict])),
    codes: plan.diagnostics.map(({ code }) => code),
  };
}

const GROUP = 'example.org';

/** An XRD for `XName`, with the claim `Name`. */
export function definition(name: string, properties: object, required: string[] = []) {
  const schema = { type: 'object', properties: { spec: { type: 'object', properties, required } } };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `x${name.toLowerCase()}s.${GROUP}` },
    spec: {
      group: GROUP,
      names: { kind: `X${name}` },
      claimNames: { kind: name },
      versions: [{ name: 'v1', schema: { openAPIV3Schema: schema } }],
    },
  };
}

export function composition(name: string, spec: object, metadata = {}) {
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: name.toLowerCase(), ...metadata },
    spec: { compositeTypeRef: { apiVersion: `${GROUP}/v1`, kind: `X${name}` }, ...spec },
  };
}

/** The same templates as the input of function-patch-and-transform. */
export function pipeline(input: object, ...others: object[]) {
  const step = {
    step: 'patch',
    functionRef: { name: 'function-patch-and-transform' },
    input: { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', ...input },
  };
  return { mode: 'Pipeline', pipeline: [...others, step] };
}

/** A kind that starts with X is a composite, and any other a claim. */
export function instance(kind: string, name: string, spec = {}) {
  return {
    apiVersion: `${GROUP}/v1`,
    kind,
    metadata: { name, namespace: kind.startsWith('X') ? undefined : 'team' },
    spec,
  };
}

/** The metadata that Crossplane gives what it composes. */
export function composedBy(kind: string, owner: string, template: string, claim?: string, outermost = owner) {
  const claimLabels = claim && { 'crossplane.io/claim-name': claim, 'crossplane.io/claim-namespace': 'team' };
  return {
    labels: { 'crossplane.io/composite': outermost, ...claimLabels },
    annotations: { 'crossplane.io/composition-resource-name': template },
    ownerReferences: [{ apiVersion: `${GROUP}/v1`, kind, name: owner, uid: `uid-${owner}`, controller: true }],
  };
}

/** A claim whose Composition has these templates. */
export function claimed(resources: object[], properties = {}, spec = {}): string {
  return manifests(definition('App', properties), composition('App', { resources }), instance('App', 'app', spec));
}
