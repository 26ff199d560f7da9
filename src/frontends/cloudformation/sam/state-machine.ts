import { compareText } from '../../../model/json.js';
import { isScalar, printableText, scalarText } from '../../../model/value.js';
import { pythonQuoted } from '../../../text/json-escapes.js';
import { field, functionOf, type Syntax } from '../source/syntax.js';
import { type Event, eventsOf, type Invocable } from './event.js';
import { arnOf, type Fragment, type FragmentMap, isOn, omit, ref, s3Location, tagList, uploaded } from './fragment.js';
import type { Generator } from './output.js';
import { deliveryPolicy, RolePolicies, trustPolicy } from './role.js';
import { addRule, addSchedule, RULE_EVENTS } from './rule-events.js';

export function expandStateMachine(generator: Generator): void {
  const { logicalId } = generator;
  const Tags = tagList(generator.property('Tags'), { 'stateMachine:createdBy': 'SAM' });
  generator.replace('AWS::StepFunctions::StateMachine', {
    ...definitionOf(generator),
    RoleArn: generator.property('Role') ?? addRole(generator, Tags),
    StateMachineName: generator.property('Name'),
    StateMachineType: generator.property('Type'),
    LoggingConfiguration: generator.property('Logging'),
    TracingConfiguration: generator.property('Tracing'),
    Tags,
  });

  const aliasId = addAlias(generator);
  const targetId = aliasId && isOn(generator.property('UseAliasAsEventTarget')) ? aliasId : logicalId;
  for (const event of eventsOf(generator)) {
    expandEvent(event, { logicalId: targetId, name: ref(targetId), arn: ref(targetId) });
  }
}

function addRole(generator: Generator, tags: Fragment): Fragment {
  const policies = new RolePolicies(generator);
  policies.addDeclared();
  const tracing = generator.property('Tracing', 'Enabled');
  if (tracing?.is === 'bool' && tracing.value) policies.attachTracing();
  generator.add(`${generator.logicalId}Role`, 'AWS::IAM::Role', {
    AssumeRolePolicyDocument: trustPolicy('states.amazonaws.com'),
    ...policies.properties(),
    Path: generator.property('RolePath'),
    PermissionsBoundary: generator.property('PermissionsBoundary'),
    Tags: tags,
  });
  return arnOf(`${generator.logicalId}Role`);
}

function addAlias(generator: Generator): string | undefined {
  const { logicalId, source } = generator;
  const name = printableText(generator.property('AutoPublishAlias'));
  if (name === undefined) return undefined;
  const versionId = `${logicalId}Version`;
  generator.add(
    versionId,
    'AWS::StepFunctions::StateMachineVersion',
    {
      StateMachineArn: ref(logicalId),
      StateMachineRevisionId: { 'Fn::GetAtt': [logicalId, 'StateMachineRevisionId'] },
    },
    {
      DeletionPolicy: field(source.body, 'DeletionPolicy') ?? 'Retain',
      UpdateReplacePolicy: field(source.body, 'UpdateReplacePolicy') ?? 'Retain',
    },
  );
  const preference = { Type: 'ALL_AT_ONCE', ...omit(generator.property('DeploymentPreference')) };
  generator.add(`${logicalId}Alias${name}`, 'AWS::StepFunctions::StateMachineAlias', {
    Name: name,
    DeploymentPreference: { ...preference, StateMachineVersionArn: ref(versionId) },
  });
  return `${logicalId}Alias${name}`;
}

function expandEvent(event: Event, target: Invocable): void {
  if (RULE_EVENTS.has(event.type)) {
    const RoleArn = field(event.properties, 'RoleArn') ?? addStarterRole(event, target, 'events');
    addRule(event, { Arn: target.arn, RoleArn }, 'StepFunctionsTarget');
  } else if (event.type === 'ScheduleV2') {
    addSchedule(event, target, 'StateMachine');
  } else if (event.type === 'Api') {
    addStarterRole(event, target, 'apigateway');
  } else {
    event.generator.leave(`the ${event.type} event`, 'resources');
  }
}

function addStarterRole({ id, generator }: Event, target: Invocable, service: string): Fragment {
  generator.add(`${id}Role`, 'AWS::IAM::Role', {
    AssumeRolePolicyDocument: trustPolicy(`${service}.amazonaws.com`),
    Policies: [deliveryPolicy('StateMachine', `${id}Role`, target.arn)],
    PermissionsBoundary: generator.property('PermissionsBoundary'),
  });
  return arnOf(`${id}Role`);
}

/** An inline definition is written as SAM writes it: sorted, indented, and with each function as a substitution. */
function definitionOf(generator: Generator): FragmentMap {
  const definition = generator.property('Definition');
  const substitutions = generator.property('DefinitionSubstitutions');
  const given = isOn(substitutions) ? substitutions : undefined;
  if (!definition) {
    const uri = generator.property('DefinitionUri');
    const DefinitionS3Location = s3Location(uri) ?? uploaded('DefinitionUri', uri?.at ?? generator.at);
    return { DefinitionS3Location, DefinitionSubstitutions: given };
  }
  if (functionOf(definition)) {
    return { DefinitionString: { 'Fn::ToJsonString': definition }, DefinitionSubstitutions: given };
  }

  const found: [string, Syntax][] = [];
  function print(node: Syntax, indent: string): string {
    if (functionOf(node) || node.is === 'unknown' || printableText(node)?.startsWith('{{resolve:')) {
      const name = `definition_substitution_${found.length + 1}`;
      found.push([name, node]);
      return `"\${${name}}"`;
    }
    const inner = `${indent}    `;
    const enclose = (open: string, lines: readonly string[], close: string): string =>
      lines.length === 0 ? open + close : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
    if (node.is === 'list') {
      const items = node.items.map((item) => print(item, inner));
      return enclose('[', items, ']');
    }
    if (node.is !== 'map') return printScalar(node);
    const entries = [...node.entries].sort(([a], [b]) => compareText(a, b));
    const members = entries.map(([key, child]) => `${pythonQuoted(key)}: ${print(child, inner)}`);
    return enclose('{', members, '}');
  }

  const DefinitionString = print(definition, '');
  const merged = { ...omit(given), ...Object.fromEntries(found) };
  return { DefinitionString, DefinitionSubstitutions: found.length > 0 ? merged : given };
}

function printScalar(node: Syntax): string {
  if (node.is === 'string') return node.meaning === undefined ? pythonQuoted(node.value) : String(node.meaning);
  if (!isScalar(node)) return 'null';
  if (node.is === 'bool') return String(node.value);
  const isWholeFloat = node.value.isInteger() && scalarText(node).includes('.');
  return isWholeFloat ? node.value.toFixed(1) : node.value.toString();
}
