import { isKnown } from '../../../model/contents.js';
import { isJsonObject, type Json, jsonText } from '../../../model/json.js';
import { printableText, unknownValue } from '../../../model/value.js';
import { entriesOf, field, functionOf, itemsOf, type Syntax } from '../source/syntax.js';
import { samData } from './data.js';
import { choiceOf, conditional, type Fragment, type FragmentMap, notExpanded, toSyntax } from './fragment.js';
import type { Generator } from './output.js';

const DELIVERY = new Map([
  ['SQS', { suffix: 'SQSPolicy', action: 'sqs:SendMessage' }],
  ['SNS', { suffix: 'SNSPolicy', action: 'sns:publish' }],
  ['EventBridge', { suffix: 'EventBridgePolicy', action: 'events:PutEvents' }],
  ['Lambda', { suffix: 'LambdaPolicy', action: 'lambda:InvokeFunction' }],
  ['StateMachine', { suffix: 'StartExecutionPolicy', action: 'states:StartExecution' }],
]);

/** The policies of the role that SAM creates for a function or state machine. */
export class RolePolicies {
  readonly #managed: Fragment[] = [];
  readonly #inline: Fragment[] = [];
  readonly #seen = new Set<string>();

  constructor(private readonly generator: Generator) {}

  attach(arn: Fragment): void {
    if (this.#isNew(arn)) this.#managed.push(arn);
  }

  /** One of AWS's own policies under `service-role/`. */
  attachServicePolicy(name: string): void {
    this.attach(awsPolicyArn(`service-role/${name}`));
  }

  /** Commercial regions have an older policy, under another name. */
  attachTracing(): void {
    const partition = this.generator.output.evaluate(toSyntax({ Ref: 'AWS::Partition' }, this.generator.at));
    const name = printableText(partition) === 'aws' ? 'AWSXrayWriteOnlyAccess' : 'AWSXRayDaemonWriteAccess';
    this.attach(partition.is === 'unknown' ? unknownValue(partition.why) : awsPolicyArn(name));
  }

  embed(policy: Fragment): void {
    this.#inline.push(policy);
  }

  /** SAM drops an event's policy if the role has the same document already. */
  embedOnce(policy: FragmentMap): void {
    if (this.#isNew(policy.PolicyDocument)) this.embed(policy);
  }

  /** The `Policies` property: names, ARNs, documents and policy templates, each perhaps under `Fn::If`. */
  addDeclared(): void {
    for (const [index, entry] of itemsOf(this.generator.property('Policies')).entries()) {
      const name = `${this.generator.logicalId}RolePolicy${index}`;
      if (isDocument(entry)) this.embed(inlinePolicy(name, entry));
      else this.attach(entry.is === 'string' ? this.#managedArn(entry.value) : entry);
    }
  }

  properties(): FragmentMap {
    return { ManagedPolicyArns: this.#managed, Policies: this.#inline.length > 0 ? this.#inline : undefined };
  }

  #managedArn(name: string): Fragment {
    const path = samData().managedPolicies.get(name);
    if (path) return awsPolicyArn(path);
    if (name.startsWith('arn:') || name.startsWith('{{resolve:')) return name;
    return unknownValue({ cause: 'lookup', message: `the ARN of the managed policy ${name} is not known` });
  }

  #isNew(fragment: Fragment): boolean {
    const syntax = toSyntax(fragment, this.generator.at);
    if (!isKnown(syntax)) return true;
    // A managed policy may be named once by its name and once by its ARN.
    const text = jsonText(field(syntax, 'Fn::Sub') ?? syntax).replace(/^"arn:(aws[\w-]*|\$\{AWS::Partition\}):/, '');
    const isNew = !this.#seen.has(text);
    this.#seen.add(text);
    return isNew;
  }
}

export function trustPolicy(service: string): Fragment {
  const statement = { Action: ['sts:AssumeRole'], Effect: 'Allow', Principal: { Service: [service] } };
  return { Version: '2012-10-17', Statement: [statement] };
}

/** The policy that lets a role send to one kind of destination. */
export function deliveryPolicy(kind: string | undefined, prefix: string, arn: Fragment): FragmentMap | undefined {
  if (kind === 'S3' || kind === 'S3Bucket') {
    const Statement = [allow('s3:PutObject', { 'Fn::Join': ['/', [arn, '*']] }), allow('s3:ListBucket', arn)];
    return { PolicyName: `${prefix}S3Policy`, PolicyDocument: { Statement } };
  }
  const delivery = DELIVERY.get(kind ?? '');
  return (
    delivery && { PolicyName: prefix + delivery.suffix, PolicyDocument: { Statement: [allow(delivery.action, arn)] } }
  );
}

export function allow(action: Fragment, resource: Fragment): FragmentMap {
  return { Action: action, Effect: 'Allow', Resource: resource };
}

function awsPolicyArn(path: string): Fragment {
  return { 'Fn::Sub': `arn:\${AWS::Partition}:iam::aws:policy/${path}` };
}

function isDocument(entry: Syntax | undefined): boolean {
  const choice = choiceOf(entry);
  if (choice) return isDocument(choice.whenTrue) || isDocument(choice.whenFalse);
  return entry?.is === 'map' && !functionOf(entry);
}

function inlinePolicy(name: string, entry: Syntax | undefined): Fragment {
  const choice = choiceOf(entry);
  if (choice) {
    return conditional(choice.condition, inlinePolicy(name, choice.whenTrue), inlinePolicy(name, choice.whenFalse));
  }
  return entry && { PolicyName: name, PolicyDocument: field(entry, 'Statement') ? entry : fromPolicyTemplate(entry) };
}

function fromPolicyTemplate(entry: Syntax): Fragment {
  const [[name, values] = ['', undefined]] = entriesOf(entry);
  const definition = samData().policyTemplates.get(name);

  function fill(json: Json | undefined): Fragment {
    if (Array.isArray(json)) return json.map(fill);
    if (!isJsonObject(json)) return (json ?? undefined) as Fragment;
    if (typeof json.Ref === 'string' && !json.Ref.startsWith('AWS::')) {
      return field(values, json.Ref) ?? notExpanded(`the policy template ${name} without ${json.Ref}`);
    }
    return Object.fromEntries(Object.entries(json).map(([key, member]) => [key, fill(member)]));
  }

  return definition ? fill(definition) : notExpanded(`the policy template ${name}`);
}
