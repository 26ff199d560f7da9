import { agree } from '../../../model/environment.js';
import { type Json, memberAt, textAt } from '../../../model/json.js';
import { type MapValue, mapValue, stringValue } from '../../../model/value.js';
import { objectsAt } from './replies.js';

const STACK_ARN = /^arn:[^:]+:cloudformation:([^:]+):(\d+):stack\/([^/]+)/;
const MASKED = /^\*{4,}$/;

export interface DeployedParameter {
  readonly value: string | undefined;
  /** What an SSM-typed parameter was read as. */
  readonly resolved: string | undefined;
}

export interface DeployedResource {
  readonly type: string;
  readonly physicalId: string | undefined;
}

/** What AWS said about one stack. It is filled in as replies are read. */
export interface DeployedStack {
  readonly name: string;
  id?: string;
  region?: string;
  account?: string;
  /** It comes from the discovery results of a further account. */
  readIn?: string;
  isNested?: boolean;
  readonly parameters: Map<string, DeployedParameter>;
  readonly outputs: Map<string, string>;
  tags?: MapValue;
  notificationArns?: readonly string[];
  resources?: Map<string, DeployedResource>;
  /** `resources` is the whole list, not its first page. */
  isListedWhole?: boolean;
  /** So a resource that `resources` lacks may exist, or not. */
  hasUnreadRows?: boolean;
}

export function isFullyRead(stack: DeployedStack | undefined): boolean {
  return Boolean(stack?.isListedWhole && !stack.hasUnreadRows);
}

/** Whether code in this account may be answered from the stack. */
export function isOpenTo(stack: Pick<DeployedStack, 'account' | 'readIn'>, account: string | undefined): boolean {
  return stack.readIn === undefined ? agree(stack.account, account) : stack.readIn === account;
}

/** A stack of which only the name or id is known so far. */
export function stackCalled(nameOrId: string, region: string | undefined, readIn?: string): DeployedStack {
  const [id, ownRegion = region, account = readIn, name = nameOrId] = STACK_ARN.exec(nameOrId) ?? [];
  return { name, id: id && nameOrId, region: ownRegion, account, readIn, parameters: new Map(), outputs: new Map() };
}

/** Takes in one entry of `describe-stacks`. */
export function addDescription(stack: DeployedStack, description: Json): void {
  stack.isNested ||= textAt(description, 'ParentId') !== undefined;
  for (const parameter of objectsAt(description, 'Parameters')) {
    const value = unmasked(textAt(parameter, 'ParameterValue'));
    const resolved = unmasked(textAt(parameter, 'ResolvedValue'));
    stack.parameters.set(textAt(parameter, 'ParameterKey') ?? '', { value, resolved });
  }
  for (const output of objectsAt(description, 'Outputs')) {
    const value = unmasked(textAt(output, 'OutputValue'));
    if (value !== undefined) stack.outputs.set(textAt(output, 'OutputKey') ?? '', value);
  }
  stack.tags = tagListAt(description, 'Tags');
  stack.notificationArns = [memberAt(description, 'NotificationARNs')].flat().filter((arn) => typeof arn === 'string');
}

export function tagListAt(json: Json, key: string): MapValue {
  return mapValue(
    objectsAt(json, key).map((tag) => [textAt(tag, 'Key') ?? '', stringValue(textAt(tag, 'Value') ?? '')]),
  );
}

export function unmasked(value: string | undefined): string | undefined {
  return value !== undefined && MASKED.test(value) ? undefined : value;
}
