import { allControllers } from '../../src/catalog/catalog.js';
import { KINDS } from '../../src/kinds/index.js';
import { erasures, foldedTypes, identityFields, sourceTypes } from '../../src/mapping/describe.js';
import { evidenceNeeded, withheldPaths } from '../../src/mapping/fields.js';
import type { Kind } from '../../src/mapping/kind.js';
import { groupBy } from '../../src/model/collections.js';
import { blocks, bullets, code, codeBlock, plain, table } from '../../src/text/markdown.js';

const GENERATED = '<!-- Generated from src/kinds by `npm run references`. -->';

function codes(texts: readonly string[]): string {
  return texts.map(code).join(', ');
}

export function mappingPage(): string {
  const services = Array.from(
    groupBy(KINDS, (kind) => kind.service),
    ([service, kinds]) =>
      blocks(`## ${service}`, `Controller ${allControllers().get(service)?.version}.`, ...kinds.map(kindSection)),
  );
  return blocks(
    '# IaC types and their ACK Kinds',
    GENERATED,
    'A Pulumi type maps as the Terraform type that it is bridged from. A folded type has no object of its own: ' +
      "it lives in its parent's spec. Any type that is not on this page is skipped, and stays in the IaC.",
    table(
      ['Source', 'Maps as'],
      [
        [
          "Pulumi's `aws-native`",
          'The CloudFormation type of the same name: `aws-native:s3:Bucket` is `AWS::S3::Bucket`.',
        ],
        [
          'SAM',
          'The CloudFormation types that its functions, state machines, tables, APIs, layers and connectors expand to.',
        ],
        [
          "Crossplane's provider-upjet-aws",
          'The Terraform type that it is generated from: `Queue.sqs.aws.upbound.io` is `aws_sqs_queue`. Its state is the ' +
            'output of `kubectl get managed,composite --all-namespaces -o yaml`.',
        ],
        [
          'A Crossplane Composition',
          'A kro graph, if it only patches and transforms. For any other function, pass the export or scan the output of `crossplane render`.',
        ],
        ["Crossplane's community provider-aws", 'A Kind and an external name only. Discovery supplies the spec.'],
        ['CDK', 'Its templates in `cdk.out`. The user runs `cdk synth` first.'],
        [
          'Serverless Framework',
          'Its template in `.serverless`. The user runs `serverless package` first, for the deployed stage.',
        ],
        [
          'A Python package under `src/`',
          'Part of the Pulumi program that imports it. Scan the folder with its `pyproject.toml`.',
        ],
      ],
    ),
    ...services,
  );
}

function kindSection(kind: Kind): string {
  const folded = [...foldedTypes(kind, 'terraform'), ...foldedTypes(kind, 'cloudformation')];
  const leftAlone = Object.keys({ ...kind.terraform.leavesAlone, ...kind.cloudformation.leavesAlone });
  const types = [...sourceTypes(kind, 'terraform'), ...sourceTypes(kind, 'cloudformation')];
  const withheld = groupBy(withheldPaths(kind), ([, reason]) => reason);
  const shared = Object.keys(kind.fields).filter((field) => evidenceNeeded(kind, field) === 'discovery-or-trust');
  return blocks(
    `### ${kind.service} ${kind.name}`,
    bullets([
      `${kind.name} is made from ${codes(types)}.`,
      ...(folded.length > 0 ? [`Folded into ${kind.name}: ${codes(folded)}.`] : []),
      ...(leftAlone.length > 0 ? [`Related to ${kind.name}, but not managed by ACK: ${codes(leftAlone)}.`] : []),
      ...erasures(kind).map(([field, harm]) => `Without ${code(field)}, ACK would ${plain(harm)}.`),
      ...(shared.length > 0 ? [`State alone does not settle ${codes(shared)}.`] : []),
      ...Array.from(
        withheld,
        ([reason, fields]) => `Never written: ${codes(fields.map(([path]) => path))}. ${plain(reason)}`,
      ),
      ...(kind.needsAckTagsFirst
        ? ["It is `ready` only once it has ACK's own tags, since adding them causes a Modify."]
        : []),
    ]),
  );
}

export function adoptionFieldsPage(): string {
  const command = ({ live }: Kind): string => code(`aws ${live.lookups?.[0] ?? live.find.at(-1)?.call}`);
  const byStatus = KINDS.filter((kind) => kind.identity.adoptionFields);
  const bySpec = KINDS.filter((kind) => !kind.identity.adoptionFields);
  return blocks(
    '# Adoption fields and identifiers',
    GENERATED,
    'ACK finds an existing resource by the `services.k8s.aws/adoption-fields` annotation, or by a name in the spec. ' +
      'If that is missing, misspelt or wrong, it creates a second resource. `discover.sh` finds identifiers for a ' +
      'whole estate; the commands below find one. To give one by hand, put it in `ack-adopt.yaml` under its address:',
    codeBlock('yaml', [
      'identifiers:',
      '  aws_vpc.main: vpc-0a1b2c3d4e5f60718',
      '  Workers: { clusterName: prod, name: workers }',
    ]),
    '## Kinds that need adoption-fields',
    'The annotation is a JSON object of strings, and its keys are case-sensitive: `{"vpcID":"vpc-0a1b2c3d4e5f60718"}`.',
    table(
      ['Service', 'Kind', 'Keys', 'Find it with'],
      byStatus.map((kind) => [
        kind.service,
        kind.name,
        codes(Object.keys(kind.identity.adoptionFields ?? {})),
        command(kind),
      ]),
    ),
    '## Kinds that are found by their spec',
    'Under `adopt-or-create`, the annotation has no effect on these.',
    table(
      ['Service', 'Kind', 'Spec fields', 'Keys in `ack-adopt.yaml`', 'Find it with'],
      bySpec.map((kind) => [
        kind.service,
        kind.name,
        codes(identityFields(kind)),
        codes(kind.identity.key),
        command(kind),
      ]),
    ),
  );
}
