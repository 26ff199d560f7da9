import { allControllers, canIgnoreDrift } from '../../catalog/catalog.js';
import { headOf } from '../../mapping/rules.js';
import { groupBy } from '../../model/collections.js';
import type { Finding } from '../plan.js';
import { type Case, observe } from './case.js';

/** Knowing a field's value is not owning it, so no evidence clears these. */
export function writerFindings({ subject: { kind, resource }, writers }: Case): Finding[] {
  const held = writers.shared.filter(({ outcome }) => outcome === 'held');
  return Array.from(
    groupBy(held, ({ who }) => who),
    ([who, shared]): Finding => {
      const paths = shared.map(({ path }) => path);
      const address = /^[\w./-]+$/.test(resource.address)
        ? resource.address
        : `'${resource.address.replaceAll("'", "''")}'`;
      const takeOver = `let git own ${paths.length > 1 ? 'them' : 'it'} with \`takeOver: { ${address}: [${paths.join(', ')}] }\` in ack-adopt.yaml`;
      const controller = `the ${kind.service} controller ${allControllers().get(kind.service)?.version}`;
      const remedy = canIgnoreDrift(kind.service)
        ? `Turn on the controller's IgnoreFieldDrift gate and pass --ignore-drift, or ${takeOver}.`
        : `--ignore-drift cannot help, since ${controller} has no IgnoreFieldDrift gate. Keep the resource in the IaC, or ${takeOver}.`;
      const fields = [...new Set(paths.map(headOf))];
      return {
        ...observe(`${who} ${paths.join(', ')}, and ACK would undo each change.`, remedy, fields),
        because: 'other-writer',
        takeOver: { key: address, paths },
      };
    },
  );
}
