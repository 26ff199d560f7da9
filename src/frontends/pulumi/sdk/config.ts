import { call, EvaluationError } from '../../../eval/call.js';
import { jsonText } from '../../../model/json.js';
import {
  asSecret,
  boolValue,
  isScalar,
  numberValue,
  printableText,
  scalarText,
  stringValue,
  unknownValue,
  type Value,
} from '../../../model/value.js';
import { fold } from '../bridge/names.js';
import { nothing } from '../interpreter/calls.js';
import { asUnknown, freeze, remark, thaw } from '../interpreter/data.js';
import type { Machine } from '../interpreter/machine.js';
import { type Arguments, argument, type HostObject, native, type Runtime } from '../interpreter/runtime.js';
import { parse } from '../library/json.js';
import { type Configuration, missingConfig, UNNAMED_PROJECT } from '../project/configuration.js';

const GETTER = /^(get|require)(secret)?(bool|boolean|int|float|number|object)?$/;

/** `new pulumi.Config(namespace)` */
export function configObject(
  machine: Machine,
  configuration: Configuration,
  project: string | undefined,
  args: Arguments,
): HostObject {
  const given = argument(args, 0, 'name');
  const namespace = !given || given.is === 'null' ? stringValue(project ?? UNNAMED_PROJECT) : freeze(given);

  function read(method: string, callArgs: Arguments): Runtime {
    const [, verb, secret, type = 'string'] = GETTER.exec(fold(method)) ?? [];
    const name = freeze(argument(callArgs, 0, 'key') ?? stringValue(''));
    if (!verb) return machine.unfollowed(`Config.${method}()`, false);
    const [namespaceText, nameText] = [printableText(namespace), printableText(name)];
    if (namespaceText === undefined) return asUnknown(namespace);
    if (nameText === undefined) return asUnknown(name);

    const key = `${namespaceText}:${nameText}`;
    const value = configuration.get(key);
    let result: Runtime;
    if (value) result = convert(machine, value, type);
    else if (verb === 'require') result = missingConfig(key);
    else {
      configuration.noteUnset(key, machine.at);
      result = (machine.language === 'python' && argument(callArgs, 1, 'default')) || nothing(machine);
    }
    return secret && result.is !== 'null' ? remark(result, asSecret) : result;
  }

  return {
    is: 'host',
    identity: {},
    value: () => unknownValue({ cause: 'unsupported', message: 'a Config is not data' }),
    member: (name) => (name === 'name' ? namespace : native((callArgs) => read(name, callArgs))),
  };
}

/** Pulumi keeps config as text, which each getter parses. */
function convert(machine: Machine, value: Value, type: string): Runtime {
  if (value.is === 'unknown') return { ...value, why: { ...value.why, at: machine.at } };
  if (type === 'object') return value.is === 'string' ? parse(machine, { positional: [value] }) : thaw(value);
  const run = (): Value => {
    const text = isScalar(value) ? scalarText(value) : jsonText(value);
    if (type === 'string') return stringValue(text);
    if (type.startsWith('bool') && /^(true|false)$/i.test(text)) return boolValue(text.toLowerCase() === 'true');
    if (!type.startsWith('bool') && /^-?\d+(\.\d+)?$/.test(text)) return numberValue(text);
    throw new EvaluationError(`the config value is not of type ${type}`);
  };
  return call({ run }, [value]);
}
