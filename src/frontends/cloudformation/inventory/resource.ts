import { asLearnt } from '../../../eval/learnt.js';
import { idOf, type Resource } from '../../../model/estate.js';
import type { Span } from '../../../model/span.js';
import { boolValue, mapValue, NULL, printableText, unknownValue, type Value } from '../../../model/value.js';
import { SERVERLESS_TEMPLATE } from '../../../workspace/scan.js';
import type { DeployedResource } from '../deployment/deployed-stack.js';
import { isDeployedAsWritten } from '../deployment/identify.js';
import { isFalse } from '../evaluate/logic.js';
import { withDynamicReferences } from '../evaluate/lookups.js';
import type { Placement } from '../evaluate/nesting.js';
import type { Reader } from '../evaluate/scope.js';
import type { Stack } from '../evaluate/stack.js';
import type { Declaration } from '../source/declaration.js';
import { field, itemsOf } from '../source/syntax.js';
import { schemaOf } from '../source/type-schema.js';
import { helperSkip } from './constructs.js';
import { skipOf } from './skips.js';
import { stackRecordsOf } from './stack-records.js';
import { switchOf } from './switches.js';
import { RESOURCE_ATTRIBUTES, unknownKeyDoubts } from './unknown-keys.js';

/** Whether a resource is deployed, by its condition and the stack's saved resource list. Undefined if it is not. */
export function existenceOf(stack: Stack, { logicalId, type, body, at }: Declaration): Value | undefined {
  const condition = stack.conditionOf(body);
  const isDeclared = condition.is === 'bool' && condition.value;
  const { deployed } = stack;
  const listed = deployed?.resources?.get(logicalId);
  const isComparable = isDeployedAsWritten(type);
  if (listed?.physicalId && (listed.type === type || !isComparable)) return isDeclared ? condition : boolValue(true);
  if (isFalse(condition)) return undefined;
  if (!deployed || !isComparable || !(listed || deployed.isListedWhole)) return condition;
  if (!isDeclared && !listed) return deployed.hasUnreadRows ? condition : undefined;

  const message = `the deployed stack ${deployed.name} has no ${type} called ${logicalId}`;
  return unknownValue({
    cause: 'lookup',
    message,
    remedy: 'Deploy the template, or scan the one that is deployed.',
    at,
  });
}

export function declaredResource(stack: Stack, declaration: Declaration, exists: Value, reader: Reader): Resource {
  const { logicalId, type, body, at, declaredType, generatedBy } = declaration;
  const located = locatedResource(stack.placement, logicalId, type, at);
  const written = field(body, 'Properties') ?? { ...mapValue(), at };
  const evaluated = withDynamicReferences(reader, reader.evaluate(written), at);
  const typed = schemaOf(type)?.withBooleans(evaluated, 0) ?? evaluated;
  // Packaging writes in what it read from SSM and the shell, so the author has stated none of it in the clear.
  const properties = stack.template.file.endsWith(SERVERLESS_TEMPLATE) ? asLearnt(typed) : typed;
  const policies = ['DeletionPolicy', 'UpdateReplacePolicy'].map((key) => reader.evaluate(field(body, key) ?? NULL));
  const listed = stack.deployed?.resources?.get(logicalId);

  const constructPath = stack.run.cdk.pathOf(stack.placement.deployment.root, declaration);

  // A macro may give any property a meaning.
  const isRewritten =
    stack.template.transforms.length > 0 && stack.expansion.gaps.some(({ reach }) => reach === 'template');
  const doubts = propertyDoubts(declaration, properties, located.id, isRewritten ? reader.aside() : reader);
  doubts.push(...unknownKeyDoubts(body, RESOURCE_ATTRIBUTES, logicalId, stack.run.findings));
  if (isFalse(stack.conditionOf(body))) doubts.push('it is deployed although its condition is false');
  return {
    ...located,
    unit: stack.unitId,
    declaredType,
    name: stack.run.cdk.nameOf(stack.placement.deployment.root, declaration),
    declaration: idOf(stack.template.file, logicalId),
    attributes: properties.is === 'map' ? properties : undefined,
    physicalId: exists.is === 'bool' ? listed?.physicalId : undefined,
    exists,
    loop: switchOf(exists),
    // The stack leaves it to CodeDeploy to move such an alias.
    ignoredChanges: field(body, 'UpdatePolicy', 'CodeDeployLambdaAliasUpdate')
      ? ['FunctionVersion', 'RoutingConfig']
      : [],
    dependsOn: explicitDependencies(stack, declaration, reader),
    doubts,
    skip: skipOf(type, stack.processedTemplateRemedy) ?? helperSkip(constructPath),
    stackEntry: {
      ...located.stackEntry,
      retained: policies.every((policy) => printableText(policy) === 'Retain'),
      generatedBy,
      constructPath,
    },
  };
}

/** A resource that the deployed stack has and the source does not show. */
export function undeclaredResource(
  placement: Placement,
  logicalId: string,
  listed: DeployedResource,
  at: Span,
): Resource {
  return {
    ...locatedResource(placement, logicalId, listed.type, at),
    physicalId: listed.physicalId,
    doubts: ['it is in the deployed stack but not in the template'],
    skip: skipOf(listed.type, ''),
  };
}

function locatedResource(
  placement: Placement,
  logicalId: string,
  type: string,
  at: Span,
): Resource & Required<Pick<Resource, 'stackEntry'>> {
  const { deployment, nesting, environment, name, topName, deployed } = placement;
  const address = [...nesting, logicalId].join('/');
  const id = idOf(deployment.id, address);
  const stack = nesting.length > 0 ? (deployed?.id ?? name) : name;
  const stackEntry = { logicalId, nesting, stack, retained: false };
  return {
    id,
    deployment: deployment.id,
    address,
    dialect: 'cloudformation',
    type,
    name: logicalId,
    declaration: id,
    at,
    exists: boolValue(true),
    environment,
    inheritedTags: placement.tags(),
    ignoredChanges: [],
    dependsOn: [],
    doubts: [],
    stackEntry,
    ...stackRecordsOf(stackEntry, topName),
  };
}

function propertyDoubts(
  { type, logicalId }: Declaration,
  properties: Value,
  subject: string,
  reader: Reader,
): string[] {
  if (properties.is === 'unknown') return [`its properties are unknown, because ${properties.why.message}`];
  if (properties.is !== 'map') return ['its Properties are not a map'];
  if (type === 'AWS::CloudFormation::CustomResource') return [];

  const unknown = schemaOf(type)?.unknownProperties(properties) ?? [];
  for (const { path, value } of unknown) {
    reader.warn({
      code: 'unknown-property',
      message: `CloudFormation does not know the property ${path} of ${logicalId} (${type}).`,
      remedy: 'It is obsolete, misspelt or very new. Check the deployed resource rather than trust the template.',
      at: value.at,
      subject,
    });
  }
  return [...new Set(unknown.map(({ path }) => `CloudFormation does not know its property ${path}`))];
}

function explicitDependencies(stack: Stack, { body, at }: Declaration, reader: Reader): string[] {
  return itemsOf(reader.evaluate(field(body, 'DependsOn') ?? NULL)).flatMap((item) => {
    const logicalId = printableText(item);
    const target = logicalId === undefined ? undefined : stack.expansion.declarations.get(logicalId);
    if (!target || !existenceOf(stack, target)) return [];
    reader.dependencies.set(target.logicalId, item.at ?? at);
    return [stack.idOf(target.logicalId)];
  });
}
