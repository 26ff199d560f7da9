import { BINDING_WAYS } from '../model/account.js';
import { gitOpsSchema } from './gitops.js';
import type { Option, PlainOption } from './option.js';

const ACCOUNT = { pattern: /^\d{12}$/, example: 'an account id of 12 digits' };
const NAMESPACE = { pattern: /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, example: 'a Kubernetes namespace such as infra' };

/**
 * Every option of a run, by its name in `ack-adopt.yaml` and in the tools. The flags, the schemas and the types follow
 * from this table. To add one, add a row, read it with `Settings.get`, and run `npm run references` for the docs.
 */
export const OPTIONS = {
  out: {
    type: 'path',
    flag: 'out',
    placeholder: 'DIR',
    help: 'Output folder; default: ack-adoption inside the scanned one',
    toolHelp: 'Output folder; default: ack-adoption inside path',
  },
  only: {
    type: 'texts',
    flag: 'only',
    placeholder: 'SCOPE',
    help: 'Only these deployments, modules, stacks, components or paths',
    details: "A resource's address works too. Children are still folded from the whole estate.",
  },
  exclude: { type: 'texts', flag: 'exclude', placeholder: 'SCOPE', help: 'Leave these out; the opposite of only' },
  move: {
    type: 'texts',
    flag: 'move',
    placeholder: 'SCOPE',
    help: 'Start moving these kro instances off an outdated graph',
    details: 'See [changing graphs](changing-graphs.md).',
  },
  moved: {
    type: 'texts',
    flag: 'moved',
    placeholder: 'SCOPE',
    help: 'Finish their move; the old instances have left the cluster',
  },
  tags: {
    type: 'texts',
    flag: 'tag',
    placeholder: 'K=V',
    help: 'Adopt what has all these tags in AWS, each as key=value',
    details: 'See [adopting without code](without-code.md).',
  },
  arns: { type: 'texts', flag: 'arn', placeholder: 'ARN', help: 'Adopt these ARNs, with no code' },
  deployedStacks: {
    type: 'texts',
    flag: 'deployed-stack',
    placeholder: 'NAME',
    help: 'Adopt these CloudFormation stacks, with no template',
  },
  types: {
    type: 'texts',
    flag: 'type',
    placeholder: 'TYPE',
    help: 'Narrow those three to a service, Kind or IaC type',
    details: 'Such as `sqs`, `sqs/Queue`, `aws_sqs_queue` or `AWS::SQS::Queue`.',
  },
  discovered: { type: 'path', flag: 'discovered', placeholder: 'DIR', help: 'Folder that discover.sh filled' },
  crds: {
    type: 'path',
    flag: 'crds',
    placeholder: 'PATH',
    help: "File or folder with the cluster's CRDs",
    details:
      'Save them with `kubectl get crd -o yaml`. Fields and Kinds that they lack are left out and reported. ' +
      'A field that only they have keeps its Kind read-only.',
  },
  layout: {
    type: 'text',
    flag: 'layout',
    placeholder: 'LAYOUT',
    format: { pattern: /^(flat|folders)$/, example: 'flat or folders' },
    help: 'flat, or folders: one for each deployment',
    details:
      'A new folder gets `folders` if there are `deployments:` or Terragrunt units. See [layouts](output.md#layouts).',
  },
  syncWaves: {
    type: 'switch',
    flag: 'sync-waves',
    help: 'Add Argo CD sync waves',
    details: 'Each file also gets `Prune=false`.',
  },
  gated: {
    type: 'switch',
    flag: 'gated',
    merge: 'safest',
    help: 'Write new objects read-only; only promote makes them writable',
    details: 'A gated folder stays gated.',
  },
  flat: { type: 'switch', flag: 'flat', perRoot: true, merge: 'safest', help: 'No kro graphs' },
  observe: { type: 'switch', flag: 'observe', perRoot: true, merge: 'safest', help: 'Keep every object read-only' },
  trustSource: {
    type: 'switch',
    flag: 'trust-source',
    perRoot: true,
    help: 'Take the code to be all that is deployed',
    toolHelp: 'The user says that the code is all that is deployed',
    details: 'ACK erases whatever is not in it.',
  },
  writeEnvironment: {
    type: 'switch',
    flag: 'write-environment',
    perRoot: true,
    help: 'Write Lambda environments, stage variables and user data that only evidence knows',
    toolHelp: 'The user allows writing Lambda environments, stage variables and user data from evidence',
    details: "The last two are API Gateway's and launch templates'. All may be secrets.",
  },
  ignoreDrift: {
    type: 'switch',
    flag: 'ignore-drift',
    perRoot: true,
    help: 'Have ACK leave alone the fields that others also write',
    toolHelp: "The user says that ACK's IgnoreFieldDrift gate is on",
    details: "The controllers' `IgnoreFieldDrift` gate must be on. See [other writers](other-writers.md).",
  },
  state: {
    type: 'paths',
    flag: 'state',
    placeholder: 'FILE',
    perRoot: true,
    merge: 'add',
    help: 'Terraform state files, or exports of Pulumi or Crossplane',
    details: 'The output of `terraform show -json` works too.',
  },
  varFiles: {
    type: 'paths',
    flag: 'var-file',
    placeholder: 'FILE',
    perRoot: true,
    merge: 'add',
    help: 'Terraform variable files',
  },
  vars: {
    type: 'variables',
    flag: 'var',
    placeholder: 'K=V',
    perRoot: true,
    merge: 'add',
    help: 'Variables, parameters or config, each as name=value',
    details: 'For Terraform, CloudFormation and Pulumi; a map in the file. One that no root takes gives a warning.',
  },
  env: {
    type: 'variables',
    flag: 'env',
    placeholder: 'K=V',
    perRoot: true,
    merge: 'add',
    help: "For Terragrunt's get_env, each as name=value",
    details: 'A map in the file. The real environment is never read. See [Terragrunt](terragrunt.md).',
  },
  parameters: {
    type: 'paths',
    flag: 'parameters',
    placeholder: 'FILE',
    perRoot: true,
    merge: 'add',
    help: 'CloudFormation parameter files',
  },
  stack: { type: 'text', flag: 'stack', placeholder: 'NAME', perRoot: true, help: 'CloudFormation or Pulumi stack' },
  workspace: {
    type: 'text',
    flag: 'workspace',
    placeholder: 'NAME',
    perRoot: true,
    format: { pattern: /^[\w][\w.~-]*$/, example: 'the name of a workspace, such as prod' },
    help: 'Terraform workspace',
  },
  backendConfig: {
    type: 'paths',
    perRoot: true,
    merge: 'add',
    help: "Files for Terraform's -backend-config",
    details:
      'The script of [`init`](init.md) uses them, and they show [which state is whose](between-deployments.md#terraform).',
  },
  region: {
    type: 'text',
    flag: 'region',
    placeholder: 'REGION',
    perRoot: true,
    format: { pattern: /^[a-z]{2,4}(-[a-z]+)+-\d+$/, example: 'an AWS region such as eu-west-1' },
    help: 'Default AWS region',
    details: 'Used where the code and its state name none.',
  },
  account: {
    type: 'text',
    flag: 'account',
    placeholder: 'ID',
    perRoot: true,
    format: ACCOUNT,
    help: 'AWS account id',
    details: 'Used where the code and its state name none.',
  },
  namespace: {
    type: 'text',
    flag: 'namespace',
    placeholder: 'NS',
    perRoot: true,
    format: NAMESPACE,
    help: 'Kubernetes namespace',
    details: "Without it the objects have none, and kubectl's applies.",
  },
  accounts: {
    type: 'structured',
    schema: (z, text) =>
      z.record(
        z.string().regex(ACCOUNT.pattern, `expected ${ACCOUNT.example}`),
        z
          .strictObject({
            namespace: text.pipe(z.string().regex(NAMESPACE.pattern, `expected ${NAMESPACE.example}`)),
            role: z.string().regex(/^arn:[\w-]+:iam::\d{12}:role\/[\w+=,.@/-]+$/, "expected a role's ARN"),
            profile: text,
          })
          .partial(),
      ),
    help: 'The namespace, role and AWS CLI profile of each account, by its id',
    details: 'See [deployments and accounts](deployments.md).',
  },
  accountBinding: {
    type: 'structured',
    schema: (z) => z.enum([...BINDING_WAYS, 'none'], 'expected selector, annotation or none'),
    help: 'How `cluster/` binds namespaces to accounts: `selector`, `annotation` or `none`',
    details: 'Without it, as in earlier runs. See [binding](deployments.md#binding-namespaces-to-accounts).',
  },
  gitops: {
    type: 'structured',
    schema: gitOpsSchema,
    help: 'The tool that applies the output folder, Flux or Argo CD, and where it finds it',
    details: 'It gates the folder, and makes each step a commit. See [GitOps](gitops.md).',
  },
  identifiers: {
    type: 'structured',
    schema: (z, text) =>
      z.record(z.string(), z.union([text, z.record(z.string(), text)], 'expected an id, or a map of ids')),
    perRoot: true,
    merge: 'add',
    help: 'Identifiers given by hand, by address',
  },
  takeOver: {
    type: 'structured',
    schema: (z) => z.record(z.string(), z.array(z.string(), 'expected a list of fields')),
    perRoot: true,
    merge: 'add',
    help: 'Fields that git owns from now on, by address',
    details: 'ACK undoes what their [other writers](other-writers.md) change.',
  },
} as const satisfies Record<string, Option>;

export type OptionName = keyof typeof OPTIONS;

export type NamesWhere<Trait> = {
  [Name in OptionName]: (typeof OPTIONS)[Name] extends Trait ? Name : never;
}[OptionName];

/** The options that a flag or a tool's argument can give. */
export type FlagName = NamesWhere<{ flag: string }>;

export const ALL_OPTIONS = Object.entries(OPTIONS) as readonly [OptionName, Option][];

export const FLAG_OPTIONS = ALL_OPTIONS.filter(
  (entry): entry is [FlagName, PlainOption & { readonly flag: string }] => entry[1].flag !== undefined,
);
