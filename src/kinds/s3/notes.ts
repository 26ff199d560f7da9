import { cannotExpress, type Input, noField, type Rule } from '../../mapping/index.js';

function lostOnEdit(field: string): Rule {
  return noField(`The CRD has no such field. Adoption leaves it as it is, but a later edit of ${field} resets it.`);
}

export const BLOCKED_ENCRYPTION = lostOnEdit('encryption');
export const MINIMUM_OBJECT_SIZE = lostOnEdit('lifecycle');
export const PARTITIONED_LOGS = cannotExpress('the partitioned key format of access logs');
export const INVENTORY_SSE_S3 = cannotExpress('the SSE-S3 encryption of inventory reports');
export const EVENTBRIDGE = 'the delivery of events to EventBridge';

/** The controller never puts the notifications of a bucket that sends to EventBridge alone. */
export const EVENTBRIDGE_AMONG_OTHERS = cannotExpress(EVENTBRIDGE, (configuration: Input) => {
  const members = configuration.entries().filter(([, member]) => member.value?.is !== 'null');
  const isEventBridge = (name: string): boolean => name === 'EventBridgeConfiguration';
  const hasOthers = members.some(([name, member]) => !isEventBridge(name) && member.isSet());
  return hasOthers && members.some(([name]) => isEventBridge(name));
});
export const EVENTBRIDGE_ALONE = lostOnEdit('notification');
