import { blockContains, consecutiveSubnets, hostOf, netmaskOf, subnetOf } from '../../../eval/cidr.js';
import { boolValue } from '../../../model/value.js';
import {
  type FunctionTable,
  fixed,
  onText,
  textResult,
  textsResult,
  toBigInteger,
  toInteger,
  variadic,
} from './define.js';
import { toText } from './scalars.js';

export const NETWORK_FUNCTIONS: FunctionTable = {
  cidrcontains: fixed([toText, toText], (cidr, inner) => boolValue(blockContains(cidr, inner))),
  cidrhost: fixed([toText, toBigInteger], (cidr, index) => textResult(hostOf(cidr, index))),
  cidrnetmask: onText(netmaskOf),
  cidrsubnet: fixed([toText, toInteger, toBigInteger], (cidr, bits, index) => textResult(subnetOf(cidr, bits, index))),
  cidrsubnets: variadic([toText], toInteger, (cidr, extensions) => textsResult(consecutiveSubnets(cidr, extensions))),
};
