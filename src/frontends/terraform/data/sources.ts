import { asLearnt } from '../../../eval/learnt.js';
import { asContext, computedFrom, concat } from '../../../eval/operators.js';
import { policyDocument } from '../../../eval/policy-document.js';
import { partitionValue } from '../../../model/environment.js';
import { stringValue, type Value } from '../../../model/value.js';
import { readAvailabilityZones } from './availability-zones.js';
import type { DataReader, DataSource } from './data-source.js';
import { readRemoteOutputs } from './remote-state.js';
import { readSearched } from './searched.js';

const WORKED_OUT = new Map<string, DataReader>([
  ['aws_caller_identity', readCallerIdentity],
  ['aws_partition', readPartition],
  ['aws_region', readRegion],
  ['aws_service_principal', readServicePrincipal],
]);

const documents = new WeakMap<DataSource, Value>();

/** One attribute of a data source, from state or worked out; undefined if only AWS could tell. */
export function readDataSource(source: DataSource, attribute: string): Value | undefined {
  const isRemote = source.type === 'terraform_remote_state' || source.type === 'tfe_outputs';
  const outputs = isRemote ? readRemoteOutputs(source, attribute) : undefined;
  if (outputs) return outputs;
  const stored = source.learnt(attribute);
  if (source.type === 'aws_iam_policy_document' && (attribute === 'json' || attribute === 'minified_json')) {
    // The source comes first here: it keeps the derivation, and shows an edit that was never applied as drift.
    const document = documentOf(source);
    return document.is === 'unknown' ? (stored ?? document) : document;
  }
  const workedOut = WORKED_OUT.get(source.type)?.(source, attribute);
  if (workedOut) return inContext(source, source.deployed(attribute) ?? workedOut);
  if (stored) return lookedUpBy(source, stored);
  const found = source.type === 'aws_availability_zones' ? readAvailabilityZones(source, attribute) : undefined;
  const result = found ? asLearnt(found) : readSearched(source, attribute);
  return result && lookedUpBy(source, result);
}

/** Only a module's kro graph has any use for the mark. */
function inContext({ type, repetition }: DataSource, value: Value): Value {
  const isInModule = repetition.address.startsWith('module.');
  if (isInModule && type === 'aws_caller_identity') return asContext('account', value);
  return isInModule && type === 'aws_region' ? asContext('region', value) : value;
}

/** Other inputs may find something else. */
function lookedUpBy(source: DataSource, value: Value): Value {
  if (value.from || value.refersTo || !source.repetition.address.startsWith('module.')) return value;
  return computedFrom([source.declared()], value);
}

function documentOf(source: DataSource): Value {
  const { repetition, block } = source;
  const document =
    documents.get(source) ??
    repetition.run.guard(
      `data.${block.labels.join('.')}`,
      block.at,
      () => policyDocument(source.declared()),
      repetition.scope,
    );
  documents.set(source, document);
  return document;
}

function readCallerIdentity(source: DataSource, attribute: string): Value | undefined {
  return attribute === 'account_id' || attribute === 'id' ? source.environment().account : undefined;
}

function readRegion(source: DataSource, attribute: string): Value | undefined {
  const isRegion = attribute === 'name' || attribute === 'region' || attribute === 'id';
  return isRegion && !source.block.body.attributes.has('endpoint') ? source.environment().region : undefined;
}

function readPartition(source: DataSource, attribute: string): Value | undefined {
  const { region } = source.environment();
  if (attribute === 'partition' || attribute === 'id') return partitionValue(region, 'name');
  const suffix = partitionValue(region, 'dnsSuffix');
  if (attribute === 'dns_suffix') return suffix;
  if (attribute !== 'reverse_dns_prefix') return undefined;
  return suffix.is === 'string' ? stringValue(suffix.value.split('.').reverse().join('.')) : suffix;
}

/** Outside the commercial partition the suffix depends on the service. */
function readServicePrincipal(source: DataSource, attribute: string): Value | undefined {
  const partition = partitionValue(source.environment().region, 'name');
  const service = source.declared().entries.get('service_name');
  if (partition.is !== 'string' || partition.value !== 'aws' || !service) return undefined;
  if (attribute === 'suffix') return stringValue('amazonaws.com');
  return attribute === 'name' ? concat([service, stringValue('.amazonaws.com')]) : undefined;
}
