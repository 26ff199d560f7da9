import { defineKind, erases, evenIfEmpty } from '../../mapping/index.js';
import { UPDATING_FUNCTION } from '../common-writers.js';
import { cloudFormationSource, terraformSource, UNTIL_DISCOVERED, wafIdentity, wafLive } from './common.js';

export default defineKind('IPSet', {
  ...wafIdentity('ipset'),
  fields: {
    addresses: {
      ifOmitted: erases('remove the addresses that are not listed'),
      evidence: 'discovery-or-trust',
      writtenBy: [UPDATING_FUNCTION],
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
