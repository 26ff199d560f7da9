import { type Builtin, call } from '../../../eval/call.js';
import { asLearnt } from '../../../eval/learnt.js';
import { otherReading } from '../../../eval/yaml-readings.js';
import { contentsOf } from '../../../model/contents.js';
import type { InputType, UnitInput } from '../../../model/estate.js';
import type { Span } from '../../../model/span.js';
import {
  asSecret,
  isScalar,
  numberValue,
  printableText,
  scalarText,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { isPlainNumber } from '../../data-syntax.js';
import type { DeployedParameter } from '../deployment/deployed-stack.js';
import { field, isNoEcho, itemsOf, mapChildren, type Syntax } from '../source/syntax.js';
import { brokenConstraint } from './constraints.js';
import { ssmParameter } from './lookups.js';
import type { Reader } from './scope.js';
import { asText, split, textOf } from './text.js';

const SSM_TYPE = /^AWS::SSM::Parameter::Value<(.*)>$/;

const TO_NUMBER: Builtin = { run: ([text]) => ({ ...numberValue(textOf(text)), spelling: textOf(text) }) };

/** One entry of a Parameters section. */
export class Parameter {
  readonly #type: InputType;
  readonly #isFromSsm: boolean;
  readonly #isSecret: boolean;
  readonly #default: Value | undefined;

  constructor(
    private readonly name: string,
    private readonly body: Syntax,
    private readonly at: Span,
  ) {
    const type = printableText(field(body, 'Type')) ?? 'String';
    this.#isFromSsm = SSM_TYPE.test(type);
    this.#type = inputTypeOf(type.replace(SSM_TYPE, '$1'));
    this.#isSecret = isNoEcho(body);
    const written = field(body, 'Default');
    this.#default =
      written && itemsOf(written).every((item) => isScalar(item) || item.is === 'unknown') ? written : undefined;
  }

  /** A top-level stack may have been deployed with any value, so there a default `isAssumed`. */
  value(reader: Reader, given: Value | undefined, deployed: DeployedParameter | undefined, isAssumed: boolean): Value {
    const declared = given ?? this.#default ?? this.#missing();
    const isSecret = this.#isSecret || contentsOf(declared).secret;
    let value = reconcile(declared, deployed?.value);
    if (deployed?.value === undefined) value = this.#refused(reader, value, isAssumed && given !== undefined) ?? value;
    if (isAssumed && value === this.#default && value.is !== 'unknown' && deployed?.value === undefined) {
      const shown = isSecret ? undefined : printableText(value);
      const suffix = shown === undefined ? '' : `, ${JSON.stringify(shown)}`;
      reader.assume(`The parameter ${this.name} has its default value${suffix}.`, this.at);
    }
    if (this.#isFromSsm) value = this.#fromSsm(reader, isSecret ? asSecret(value) : value, deployed?.resolved);
    return this.#typed(isSecret ? asSecret(value) : value);
  }

  describe(value: Value): UnitInput {
    const shown = (written: Value): Value => this.#typed(this.#isSecret ? asSecret(written) : written);
    const allowed = itemsOf(field(this.body, 'AllowedValues')).filter(isScalar);
    const isPlain = !this.#isFromSsm;
    return {
      type: this.#type,
      value,
      default: isPlain && this.#default ? shown(this.#default) : undefined,
      description: printableText(field(this.body, 'Description')),
      allowed: isPlain && this.#type.is !== 'list' && allowed.length > 0 ? allowed.map(shown) : undefined,
    };
  }

  /** The stack cannot have been deployed with such a value. Only one that the user gave is an error of this run. */
  #refused(reader: Reader, value: Value, isUsers: boolean): Value | undefined {
    const type = printableText(field(this.body, 'Type')) ?? 'String';
    const broken = this.#isFromSsm ? undefined : brokenConstraint(this.body, type, value);
    if (broken === undefined) return undefined;
    const { name, at } = this;
    const message = `the ${value === this.#default ? 'default' : 'value'} of the parameter ${name} does not fit its ${broken}`;
    const remedy = 'Give the value that the stack is deployed with, or run discover.sh, which reads it from the stack.';
    if (!reader.isHypothetical) {
      const severity = isUsers ? 'error' : 'warning';
      reader.scope.run.findings.report({
        severity,
        code: 'invalid-parameter-value',
        message: `CloudFormation would refuse this: ${message}.`,
        remedy,
        at,
      });
    }
    return unknownValue({ cause: 'input', message, remedy, at, blocker: { kind: 'variable', cause: message, remedy } });
  }

  #missing(): Value {
    const message = `the parameter ${this.name} has no value`;
    return unknownValue({
      cause: 'input',
      message,
      remedy: `Pass --var ${this.name}=VALUE or --parameters FILE.`,
      at: this.at,
      blocker: {
        kind: 'variable',
        cause: message,
        remedy: 'Pass --var NAME=VALUE or --parameters FILE, or run discover.sh, which reads them from the stack.',
      },
    });
  }

  #fromSsm(reader: Reader, key: Value, resolved: string | undefined): Value {
    if (resolved !== undefined) return asLearnt(stringValue(resolved));
    const name = printableText(key);
    if (name !== undefined) return ssmParameter(reader, name, this.at);
    return unknownValue({ cause: 'lookup', message: `the parameter ${this.name} is read from SSM`, at: this.at });
  }

  #typed(value: Value): Value {
    if (this.#type.is !== 'list') return typedScalar(value, this.#type);
    const itemType = this.#type.of;
    const list = value.is === 'list' ? value : split(stringValue(','), value);
    return mapChildren(list, (item) =>
      typedScalar(item.is === 'string' ? { ...item, value: item.value.trim() } : item, itemType),
    );
  }
}

/** What is deployed wins, except over a reference: that keeps the link, and evidence resolves it later. */
export function reconcile(declared: Value, deployed: string | undefined): Value {
  if (deployed === undefined) return declared;
  if (isScalar(declared) && scalarText(declared) === deployed && otherReading(declared) === undefined) return declared;
  if (awaitsOnlyResources(declared)) return declared;
  const learnt = asLearnt(stringValue(deployed));
  return contentsOf(declared).secret ? asSecret(learnt) : learnt;
}

function awaitsOnlyResources(value: Value): boolean {
  if (value.is !== 'unknown') return false;
  return value.why.cause === 'computed' && (value.refersTo !== undefined || value.pending !== undefined);
}

function typedScalar(value: Value, type: InputType): Value {
  if (type.is !== 'number') return asText(value);
  return value.is === 'string' && isPlainNumber(value.value) ? call(TO_NUMBER, [value]) : value;
}

function inputTypeOf(type: string): InputType {
  if (type === 'Number') return { is: 'number' };
  if (type === 'List<Number>') return { is: 'list', of: { is: 'number' } };
  return type === 'CommaDelimitedList' || type.startsWith('List<')
    ? { is: 'list', of: { is: 'string' } }
    : { is: 'string' };
}
