// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are kro's templates
import { asWritten } from './support.js';

const URL = 'https://sqs.eu-west-1.amazonaws.com/123456789012';

function queueResource(id: string, spec: object) {
  const annotations = {
    'services.k8s.aws/adoption-policy': 'adopt-or-create',
    'services.k8s.aws/deletion-policy': 'retain',
    'services.k8s.aws/adoption-fields': `{"queueURL":"\${schema.spec.${id}URL}"}`,
  };
  const metadata = { name: `\${schema.metadata.name}-${id}`, annotations };
  return { id, template: { apiVersion: 'sqs.services.k8s.aws/v1alpha1', kind: 'Queue', metadata, spec } };
}

/** A graph written by hand, with its parts at hand for editing. */
export function soundGraph() {
  const rgd = asWritten({
    apiVersion: 'kro.run/v1alpha1',
    kind: 'ResourceGraphDefinition',
    metadata: { name: 'queues' },
    spec: {
      schema: {
        apiVersion: 'v1alpha1',
        kind: 'Queues',
        scope: 'Namespaced',
        spec: {
          name: 'string | required=true',
          delay: 'integer | default=0 maximum=900',
          stage: 'string | default="dev" enum="dev,prod"',
          note: 'string',
          names: '[]string | default=["a", "b"]',
          dlqURL: 'string | required=true',
          queueURL: 'string',
        },
        status: { arn: '${queue.status.ackResourceMetadata.arn}' },
      },
      resources: [
        queueResource('dlq', { queueName: '${schema.spec.name}-dlq' }),
        queueResource('queue', {
          queueName: '${schema.spec.name}',
          delaySeconds: '${string(schema.spec.delay)}',
          tags: { Dead: '${dlq.status.queueURL}' },
        }),
      ],
    },
  });
  const instance = asWritten({
    apiVersion: 'kro.run/v1alpha1',
    kind: 'Queues',
    metadata: { name: 'orders' },
    spec: { name: 'orders', dlqURL: `${URL}/orders-dlq`, queueURL: `${URL}/orders` },
  });
  const [dlq, queue] = rgd.spec.resources;
  return {
    rgd,
    instance,
    dlq,
    queue,
    schema: rgd.spec.schema,
    fields: rgd.spec.schema.spec,
    spec: queue.template.spec,
  };
}

const set = Object.assign;

/** kro refuses a graph with any of these. The lab holds it to that. */
export const REFUSED_BY_KRO = table({
  'schema.kind is not in UpperCamelCase': ({ schema }) => set(schema, { kind: 'queues' }),
  'schema.apiVersion is not a version': ({ schema }) => set(schema, { apiVersion: 'one' }),
  'the id "this" is a word that kro reserves': ({ rgd }) =>
    rgd.spec.resources.push({ ...queueResource('dlq', {}), id: 'this' }),
  'the id "my_queue" is not in lowerCamelCase': ({ rgd }) =>
    rgd.spec.resources.push({ ...queueResource('dlq', {}), id: 'my_queue' }),
  'the id "dlq" is already in use': ({ rgd }) => rgd.spec.resources.push(queueResource('dlq', {})),
  'has the unknown type "number"': ({ fields }) => set(fields, { note: 'number' }),
  'has the unknown marker optional': ({ fields }) => set(fields, { note: 'string | optional=true' }),
  'has markers that kro cannot read': ({ fields }) => set(fields, { note: 'string | required=true | default="x"' }),
  'has a default that is not of its type': ({ fields }) => set(fields, { note: 'integer | default=soon' }),
  'schema.types.Tree contains itself': ({ schema, fields }) =>
    set(schema, { types: { Tree: { twig: 'Tree' } }, spec: { ...fields, note: 'Tree' } }),
  'queue.spec.delay is no field of the CRD': ({ spec }) => set(spec, { delay: '1' }),
  'queue.spec.delaySeconds is not of type string': ({ spec }) => set(spec, { delaySeconds: 1 }),
  'is of type integer, where string is wanted': ({ spec }) => set(spec, { delaySeconds: '${schema.spec.delay}' }),
  'puts a value of type integer into a string': ({ spec }) => set(spec, { policy: 'after ${schema.spec.delay}' }),
  'puts an optional into a string': ({ spec }) => set(spec, { policy: 'a ${schema.spec.?note}' }),
  'has a value that is of type integer': ({ spec }) => set(spec, { tags: '${{"a": 1}}' }),
  'mixes string and integer in "+"': ({ spec }) => set(spec, { policy: '${schema.spec.name + 1}' }),
  'mixes string and integer in "? :"': ({ spec }) => set(spec, { policy: '${true ? "a" : 1}' }),
  'reads nam, which is no field': ({ spec }) => set(spec, { policy: '${schema.spec.nam}' }),
  'reads arn, which is no field': ({ spec }) => set(spec, { policy: '${dlq.status.arn}' }),
  'names other, which is not known here': ({ spec }) => set(spec, { policy: '${other.spec.policy}' }),
  'calls cidrsubnet(), which kro does not have': ({ spec }) => set(spec, { policy: '${cidrsubnet("a", 1, 2)}' }),
  'needs the feature gate': ({ spec }) => set(spec, { policy: '${omit()}' }),
  'is not valid CEL': ({ spec }) => set(spec, { policy: '${aws:username}' }),
  'a cycle: dlq, queue, dlq': ({ dlq }) => set(dlq.template.spec, { policy: '${queue.status.queueURL}' }),
  'a cycle: queue, queue': ({ spec }) => set(spec, { policy: '${queue.status.queueURL}' }),
  'includeWhen must be a single expression': ({ dlq }) => set(dlq, { includeWhen: ['schema.spec.delay > 0'] }),
  'is of type string, where boolean is wanted': ({ dlq }) => set(dlq, { includeWhen: ['${schema.spec.name}'] }),
  'readyWhen names dlq': ({ queue }) => set(queue, { readyWhen: ['${dlq.status.queueURL != ""}'] }),
  'forEach is of type string': ({ queue }) => set(queue, { forEach: [{ one: '${schema.spec.name}' }] }),
  'does not use the forEach variable one': ({ queue }) => set(queue, { forEach: [{ one: '${schema.spec.names}' }] }),
  'the forEach variable "dlq" of queue': ({ queue }) => set(queue, { forEach: [{ dlq: '${schema.spec.names}' }] }),
  'either a template or an externalRef': ({ rgd }) => rgd.spec.resources.push({ id: 'empty' }),
  'needs a literal apiVersion and kind': ({ queue }) => set(queue.template, { kind: '${schema.spec.name}' }),
  'for which there is no CRD': ({ queue }) => set(queue.template, { kind: 'Kew' }),
  'has a label under kro.run/': ({ queue }) => set(queue.template.metadata, { labels: { 'kro.run/owned': 'no' } }),
  'schema.status.fixed reads no resource': ({ schema }) => set(schema.status, { fixed: 'text' }),
});

export const FAULTS = [
  ...REFUSED_BY_KRO,
  ...table({
    'its name is not a Kubernetes name': ({ rgd }) => set(rgd.metadata, { name: 'q'.repeat(64) }),
    'it has no resources': ({ rgd }) => set(rgd.spec, { resources: [] }),
    'an expression that is not closed': ({ spec }) => set(spec, { policy: '${schema.spec.name' }),
    'whose default could adopt the wrong resource': ({ fields }) => set(fields, { dlqURL: 'string | default="x"' }),
    'queue.spec.tags.Dead names dlq outright': ({ spec }) => set(spec.tags, { Dead: `${URL}/orders-dlq` }),
    'from.name names dlq outright': ({ spec }) => set(spec, { kmsMasterKeyRef: { from: { name: 'orders-dlq' } } }),
    'lacks the required spec.dlqURL': ({ instance }) => delete instance.spec.dlqURL,
    'lacks the identifier of queue': ({ instance }) => delete instance.spec.queueURL,
    'has spec.extra, which is not in the schema': ({ instance }) => set(instance.spec, { extra: 1 }),
    'spec.names[0] that is not of type string': ({ instance }) => set(instance.spec, { names: [1] }),
    'breaks its enum': ({ instance }) => set(instance.spec, { stage: 'test' }),
    'breaks its maximum': ({ instance }) => set(instance.spec, { delay: 901 }),
    'cannot be a label value': ({ instance }) => set(instance.metadata, { name: 'My_Orders' }),
  }),
];

function table(edits: Record<string, (graph: ReturnType<typeof soundGraph>) => unknown>) {
  return Object.entries(edits).map(([fault, edit]) => ({ fault, edit }));
}
