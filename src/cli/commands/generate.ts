import type { VariableSource } from '../../model/settings.js';
import { parseVariable, type Request } from '../../request/request.js';
import { type Arguments, type Command, JSON_OPTION } from '../command.js';

export const generateCommand: Command = {
  usage: '<dir>',
  summary: 'Write ACK manifests, kro graphs and a report for the IaC in a folder',
  options: {
    out: { value: 'DIR', help: 'Output folder (default: ack-adoption in <dir>)' },
    only: { value: 'SCOPE', multiple: true, help: 'Only this module, stack, component or path' },
    flat: { help: 'Plain manifests only, no kro graphs' },
    observe: { help: 'Keep every object read-only, for a first apply' },
    'trust-source': { help: 'Take the code to be all that is deployed' },
    state: { value: 'FILE', multiple: true, help: 'Terraform state, `terraform show -json`, or a Pulumi stack export' },
    discovered: { value: 'DIR', help: 'The folder that discover.sh filled' },
    var: { value: 'K=V', multiple: true, help: 'A variable, parameter or config value' },
    'var-file': { value: 'FILE', multiple: true, help: 'A Terraform variable file' },
    parameters: { value: 'FILE', multiple: true, help: 'A CloudFormation parameter file' },
    stack: { value: 'NAME', help: 'The CloudFormation or Pulumi stack' },
    region: { value: 'REGION', help: 'The region, where the code names none' },
    account: { value: 'ID', help: 'The AWS account' },
    namespace: { value: 'NS', help: 'The Kubernetes namespace of the objects' },
    crds: { value: 'PATH', help: "Your cluster's CRDs; fields that they lack are reported" },
    'sync-waves': { help: 'Add Argo CD sync waves' },
    'write-environment': { help: 'Write Lambda environments, stage variables and user data that only evidence knows' },
    force: { help: 'Overwrite files that were edited or are not ours' },
    check: { help: 'Write nothing; exit with 1 if the output folder is stale' },
    json: JSON_OPTION,
  },
  examples: [
    'ack-adopt generate infra --region eu-west-1',
    'ack-adopt generate infra --discovered ack-discovery --only module.network',
  ],
  async run(args) {
    const request = requestFrom(args);
    const { runGenerate } = await import('../run-generate.js');
    return runGenerate(request, { force: args.has('force'), check: args.has('check'), json: args.has('json') });
  },
};

function requestFrom(args: Arguments): Request {
  // A switch that is not given leaves the choice to ack-adopt.yaml.
  const isOn = (name: string): true | undefined => args.has(name) || undefined;
  return {
    directory: args.directory(),
    out: args.one('out'),
    only: args.all('only'),
    flat: isOn('flat'),
    observe: isOn('observe'),
    trustSource: isOn('trust-source'),
    state: args.all('state'),
    discovered: args.one('discovered'),
    variables: args.given.flatMap(({ name, value }) => variableSource(name, value ?? '')),
    parameters: args.all('parameters'),
    stack: args.one('stack'),
    region: args.one('region'),
    account: args.one('account'),
    namespace: args.one('namespace'),
    crds: args.one('crds'),
    syncWaves: isOn('sync-waves'),
    writeEnvironment: isOn('write-environment'),
  };
}

function variableSource(option: string, text: string): VariableSource[] {
  if (option === 'var-file') return [{ file: text }];
  return option === 'var' ? [parseVariable(text)] : [];
}
