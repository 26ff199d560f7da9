import { defineKind, evenIfEmpty } from '../../mapping/index.js';
import { cloudFormationSource, terraformSource, UNTIL_DISCOVERED, wafIdentity, wafLive } from './common.js';

export default defineKind('wafv2', 'IPSet', {
  ...wafIdentity('ipset'),
  ifOmitted: {
    erased: { addresses: 'remove the addresses that are not listed' },
    rewritten: ['description', 'ipAddressVersion'],
    ignored: ['tags'],
  },
  shared: ['addresses'],
  holds: [UNTIL_DISCOVERED],
  terraform: { sources: [terraformSource('aws_wafv2_ip_set', { addresses: evenIfEmpty('addresses') })] },
  cloudformation: { sources: [cloudFormationSource('AWS::WAFv2::IPSet', { Addresses: evenIfEmpty('addresses') })] },
  live: wafLive('ip-set', 'IPSet', { Addresses: evenIfEmpty('addresses') }),
});
