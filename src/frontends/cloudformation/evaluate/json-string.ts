import { type Builtin, call } from '../../../eval/call.js';
import { whereTextMatters } from '../../../eval/yaml-readings.js';
import { jsonText } from '../../../model/json.js';
import { scalarText, stringValue, unknownValue, type Value } from '../../../model/value.js';

const TO_JSON_STRING: Builtin = {
  operator: 'json',
  run(args) {
    const text = args.map(inWrittenOrder).join('');
    if (/^[ -~]*$/.test(text)) return stringValue(text);
    // SAM CLI escapes them, and nothing says whether CloudFormation does.
    return unknownValue({ cause: 'unsupported', message: 'Fn::ToJsonString may or may not escape non-ASCII text' });
  },
};

/** `Fn::ToJsonString`: compact, with the keys in the template's order. */
export function toJsonString(value: Value): Value {
  return call(TO_JSON_STRING, [whereTextMatters(value)]);
}

function inWrittenOrder(value: Value): string {
  if (value.is === 'list') return `[${value.items.map(inWrittenOrder).join(',')}]`;
  if (value.is === 'number' && value.value.isInteger() && scalarText(value).includes('.'))
    return value.value.toFixed(1);
  if (value.is !== 'map') return jsonText(value);
  return `{${Array.from(value.entries, ([key, child]) => `${JSON.stringify(key)}:${inWrittenOrder(child)}`).join(',')}}`;
}
