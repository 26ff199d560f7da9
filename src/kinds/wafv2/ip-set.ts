import { defineKind, erases, evenIfEmpty } from '../../mapping/index.js';
import { links, neighbour } from '../common-writers.js';
import { cloudFormationSource, terraformSource, UNTIL_DISCOVERED, wafIdentity, wafLive } from './common.js';

/** A function that is told of an IP set is there to keep a block list up to date. */
const UPDATER = neighbour(
  'A function',
  links({ aws_lambda_function: ['environment.variables'], 'AWS::Lambda::Function': ['Environment.Variables'] }),
  ({ isCertain }) => isCertain,
);

export default defineKind('IPSet', {
  ...wafIdentity('ipset'),
  fields: {
    addresses: {
      ifOmitted: erases('remove the addresses that are not listed'),
      evidence: 'discovery-or-trust',
      writtenBy: [UPDATER],
    },
    description: 'rewritten',
    ipAddressVersion: 'rewritten',
    tags: 'ignored',
  },
  holds: [UNTIL_DISCOVERED],
  terraform: { sources: [terraformSource('aws_wafv2_ip_set', { addresses: evenIfEmpty('addresses') })] },
  cloudformation: { sources: [cloudFormationSource('AWS::WAFv2::IPSet', { Addresses: evenIfEmpty('addresses') })] },
  live: wafLive('ip-set', 'IPSet', { Addresses: evenIfEmpty('addresses') }),
});
