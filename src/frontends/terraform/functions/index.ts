import type { Builtin } from '../../../eval/call.js';
import { contentsOf } from '../../../model/contents.js';
import { type Reason, unknownValue, type Value } from '../../../model/value.js';
import { AWS_PROVIDER_FUNCTIONS } from './aws.js';
import { convert } from './convert.js';
import {
  anything,
  type FunctionTable,
  fixed,
  keepingReference,
  MOVES_ITEMS,
  neverKnown,
  textResult,
} from './define.js';
import { ENCODING_FUNCTIONS } from './encodings.js';
import { FORMAT_FUNCTIONS } from './format.js';
import { HASH_FUNCTIONS } from './hashes.js';
import { LIST_FUNCTIONS } from './lists.js';
import { MAP_FUNCTIONS } from './maps.js';
import { NETWORK_FUNCTIONS } from './network.js';
import { NUMBER_FUNCTIONS } from './numbers.js';
import { REGEX_FUNCTIONS } from './regex.js';
import { toText } from './scalars.js';
import { SET_FUNCTIONS } from './sets.js';
import { STRING_FUNCTIONS } from './strings.js';
import { TIME_FUNCTIONS } from './time.js';
import { ANY, type TerraformType } from './type-of.js';

const CONVERSIONS: FunctionTable = {
  tobool: conversionTo({ is: 'bool' }),
  tolist: conversionTo({ is: 'list', element: ANY }, MOVES_ITEMS),
  tomap: conversionTo({ is: 'map', element: ANY }, MOVES_ITEMS),
  tonumber: conversionTo({ is: 'number' }),
  toset: conversionTo({ is: 'set', element: ANY }, MOVES_ITEMS),
  tostring: keepingReference(conversionTo({ is: 'string' }, { operator: 'toString' }), ([only]) => only),
};

const MACHINE_PATH: Reason = { cause: 'impure', message: 'the path depends on the machine that runs Terraform' };

const UNKNOWABLE: FunctionTable = {
  abspath: neverKnown(MACHINE_PATH),
  base64gzip: neverKnown({
    cause: 'unsupported',
    message: "base64gzip() gives bytes that only Go's compressor repeats",
  }),
  bcrypt: impure('bcrypt'),
  ephemeralasnull: fixed([anything], withoutEphemerals),
  pathexpand: fixed([toText], (path) => (path.startsWith('~') ? unknownValue(MACHINE_PATH) : textResult(path))),
  plantimestamp: impure('plantimestamp'),
  rsadecrypt: neverKnown({ cause: 'secret', message: 'rsadecrypt() gives a secret' }),
  timestamp: impure('timestamp'),
  uuid: impure('uuid'),
};

/** The functions of Terraform and OpenTofu that need nothing but the values of their arguments. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  [
    AWS_PROVIDER_FUNCTIONS,
    CONVERSIONS,
    ENCODING_FUNCTIONS,
    FORMAT_FUNCTIONS,
    HASH_FUNCTIONS,
    LIST_FUNCTIONS,
    MAP_FUNCTIONS,
    NETWORK_FUNCTIONS,
    NUMBER_FUNCTIONS,
    REGEX_FUNCTIONS,
    SET_FUNCTIONS,
    STRING_FUNCTIONS,
    TIME_FUNCTIONS,
    UNKNOWABLE,
  ].flatMap((table) => Object.entries(table)),
);

function conversionTo(type: TerraformType, options?: Omit<Builtin, 'run'>): Builtin {
  return fixed([anything], (value) => convert(value, type), options);
}

function impure(name: string): Builtin {
  return neverKnown({ cause: 'impure', message: `${name}() differs on every run` });
}

/** Values do not record whether they are ephemeral, but a constant cannot be. */
function withoutEphemerals(value: Value): Value {
  const { derived, secret } = contentsOf(value);
  if (!derived && !secret) return value;
  return unknownValue({ cause: 'unsupported', message: 'ephemeralasnull() was given a value that may be ephemeral' });
}
