import { aws } from '../support/index.js';

const ask = (...args: string[]) => aws<Record<string, never>>(...args, '--region', 'eu-west-1');

/** What differs each time that something is made. */
const INCIDENTAL = /(Timestamp|Date|Time)$|^(RoleId|PolicyId|RoleLastUsed|AssociationId|RouteTableAssociationId)$/;
const CONTROLLERS_TAG = /^(services\.k8s\.aws|app\.kubernetes\.io|kro\.run)\//;

/** In a fixed order, without generated names and ids or the controllers' tags. `names` says what each id stands for. */
function comparable(json: unknown, names: Map<string, string>): unknown {
  if (typeof json === 'string') {
    if (json.startsWith('{')) return comparable(JSON.parse(json), names);
    return json
      .replace(/\b(vpc|subnet|rtb|igw|sg|vpc-cidr-assoc)-[0-9a-f]{8,}/g, (id, kind) => names.get(id) ?? kind)
      .replace(/(search)-(\d{18}[0-9a-f]{8}|[0-9a-z]{8}|[0-9a-f]{6})\b/g, '$1-*');
  }
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) {
    const items = json.filter((item) => !CONTROLLERS_TAG.test(item?.Key)).map((item) => comparable(item, names));
    return items.sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  }
  const kept = Object.entries(json).filter(([key]) => !INCIDENTAL.test(key) && !CONTROLLERS_TAG.test(key));
  return Object.fromEntries(kept.sort().map(([key, child]) => [key, comparable(child, names)]));
}

/** What AWS has of the network with this block, and of the service `search` in it. */
export async function described(cidr: string) {
  const { Vpcs } = await ask('ec2', 'describe-vpcs', '--filters', `Name=cidr,Values=${cidr}`);
  const inVpc = (name = 'vpc-id') => ['--filters', `Name=${name},Values=${Vpcs[0].VpcId}`];
  const isOurs = (item: unknown) => JSON.stringify(item).includes('-search');
  const { Subnets } = await ask('ec2', 'describe-subnets', ...inVpc());
  const { RouteTables } = await ask('ec2', 'describe-route-tables', ...inVpc());
  const { InternetGateways } = await ask('ec2', 'describe-internet-gateways', ...inVpc('attachment.vpc-id'));
  const { SecurityGroups } = await ask('ec2', 'describe-security-groups', ...inVpc());
  const hostnames = await ask(
    'ec2',
    'describe-vpc-attribute',
    '--vpc-id',
    Vpcs[0].VpcId,
    '--attribute',
    'enableDnsHostnames',
  );

  const queues = [];
  for (const url of (await ask('sqs', 'list-queues')).QueueUrls.filter(isOurs)) {
    const attributes = await ask('sqs', 'get-queue-attributes', '--queue-url', url, '--attribute-names', 'All');
    queues.push({ ...attributes, ...(await ask('sqs', 'list-queue-tags', '--queue-url', url)) });
  }
  const buckets = [];
  for (const { Name } of (await ask('s3api', 'list-buckets')).Buckets.filter(isOurs)) {
    const bucket = { Name };
    // moto drops the tags that Terraform gives a new bucket.
    for (const part of ['bucket-versioning', 'bucket-location', 'public-access-block']) {
      Object.assign(bucket, await ask('s3api', `get-${part}`, '--bucket', Name));
    }
    buckets.push(bucket);
  }
  const iam = await ask('iam', 'get-account-authorization-details', '--filter', 'Role', 'LocalManagedPolicy');

  const names = new Map<string, string>(Subnets.map(({ SubnetId, CidrBlock }) => [SubnetId, CidrBlock]));
  const network = { Vpcs, hostnames, Subnets, RouteTables, InternetGateways };
  const [roles, policies] = [iam.RoleDetailList, iam.Policies].map((all) => all.filter(isOurs));
  return comparable({ ...network, groups: SecurityGroups.filter(isOurs), queues, buckets, roles, policies }, names);
}
