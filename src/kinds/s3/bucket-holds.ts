import { type CheckContext, type Input, untilDiscovered } from '../../mapping/index.js';
import { headOf } from '../../mapping/rules.js';

// The controller compares a bucket's rule lists exactly and in order, and puts a list again on any difference.
// Discovery shows them as the controller will see them. These are the cases in which source and state cannot.

const TARGETS = ['lambdaFunction', 'queue', 'topic'].map((target) => `notification.${target}Configurations`);

/** The lists that Terraform holds as sets or maps, so that it sends them in an order of its own. */
const UNORDERED = [
  'cors.corsRules',
  ...['allowedHeaders', 'allowedMethods', 'allowedOrigins', 'exposeHeaders'].map((list) => `cors.corsRules.${list}`),
  ...['transitions', 'noncurrentVersionTransitions'].map((list) => `lifecycle.rules.${list}`),
  ...TARGETS.map((target) => `${target}.events`),
  ...['analytics', 'intelligentTiering', 'metrics'].map((list) => `${list}.filter.and.tags`),
  'intelligentTiering.tierings',
  'inventory.optionalFields',
  'logging.loggingEnabled.targetGrants',
];

/** The items of a list. An unknown has none: the verdict already speaks of it. */
function itemsIn(input: Input): Input[] {
  return input.value?.is === 'unknown' ? [] : input.items();
}

/** Every value at a path, through the lists on the way. */
function valuesAt(spec: Input, path: string): Input[] {
  if (!spec.has(headOf(path))) return [];
  return path.split('.').reduce((inputs, field) => inputs.flatMap(itemsIn).map((item) => item.member(field)), [spec]);
}

function generatedIds(spec: Input): string | undefined {
  const lists = ['lifecycle.rules', ...TARGETS];
  const list = lists.find((path) => valuesAt(spec, `${path}.id`).some(({ value }) => value === undefined));
  return list && `The ids in ${list} were generated at deployment. Without them ACK would put the list again.`;
}

function unknownOrder(spec: Input, { dialect }: CheckContext): string | undefined {
  if (dialect !== 'terraform') return undefined;
  const list = UNORDERED.find((path) => valuesAt(spec, path).some((input) => itemsIn(input).length > 1));
  return list && `Terraform does not record the order in which it sent ${list}. In another, ACK would put it again.`;
}

function combinedFilter(spec: Input, { dialect }: CheckContext): string | undefined {
  const isCombined = valuesAt(spec, 'lifecycle.rules.filter').some((filter) => filter.has('and'));
  if (dialect !== 'terraform' || !isCombined) return undefined;
  return 'What Terraform adds to a combined lifecycle filter depends on its version. ACK might put the rules again.';
}

function replication(spec: Input): string | undefined {
  if (!spec.has('replication')) return undefined;
  return 'S3 fills in parts of each replication rule. Without them ACK would put the rules again.';
}

/** State's `lifecycle_rule` also shows rules that were made elsewhere, but has no place for half their settings. */
function lossyCopy(spec: Input, { dialect, attributes, referrerTypes }: CheckContext): string | undefined {
  if (dialect !== 'terraform' || !spec.has('lifecycle')) return undefined;
  if (attributes.has('lifecycle_rule') || referrerTypes().has('aws_s3_bucket_lifecycle_configuration')) {
    return undefined;
  }
  return 'Its lifecycle rules may be managed elsewhere, and state shows only a part of such rules.';
}

function redirectOnly(spec: Input): string | undefined {
  if (!spec.get('website').has('redirectAllRequestsTo')) return undefined;
  return 'ACK deletes a website that only redirects if the manifest differs from it in any way.';
}

type Hold = (spec: Input, context: CheckContext) => string | undefined;

function settledByDiscovery(hold: Hold): Hold {
  return (spec, context) => {
    const reason = context.live ? undefined : hold(spec, context);
    return reason && untilDiscovered(reason)(spec, context);
  };
}

export const HOLDS = [generatedIds, unknownOrder, combinedFilter, replication, lossyCopy, redirectOnly].map(
  settledByDiscovery,
);
