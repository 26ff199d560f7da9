import { valueAt } from '../mapping/combine.js';
import type { Kind } from '../mapping/kind.js';
import { own } from '../model/collections.js';
import type { Owner } from '../model/estate.js';
import { type MapValue, printableText } from '../model/value.js';

interface Mark {
  readonly owner: string;
  readonly key: RegExp;
  /** Without it, the key alone is the mark. */
  readonly value?: RegExp;
  /** A service whose own resources carry the tag, and are still the user's. */
  readonly except?: string;
  readonly alternative?: string;
}

const ACK = 'ACK';

/** The tags that controllers and services put on what they make. The first that fits names the owner. */
const MARKS: readonly Mark[] = [
  {
    owner: 'Crossplane',
    key: /^crossplane-(kind|name|providerconfig)$/,
    alternative: 'To move it to ACK, scan an export of its managed resource, which gives the steps that release it.',
  },
  { owner: 'The AWS Load Balancer Controller', key: /^(elbv2\.k8s\.aws\/cluster|(ingress|service)\.k8s\.aws\/stack)$/ },
  { owner: 'The AWS Gateway API Controller', key: /^application-networking\.k8s\.aws\/ManagedBy$/ },
  {
    owner: 'Karpenter',
    key: /^(karpenter\.sh\/(nodepool|nodeclaim|provisioner-name|managed-by)|karpenter\.k8s\.aws\/(ec2nodeclass|cluster))$/,
  },
  { owner: 'Cluster API', key: /^sigs\.k8s\.io\/cluster-api-provider-aws\/cluster\//, value: /^owned$/ },
  { owner: 'A CSI driver', key: /^((ebs|efs)\.csi\.aws\.com\/cluster|kubernetes\.io\/created-for\/.+)$/ },
  { owner: 'A Kubernetes Service', key: /^kubernetes\.io\/service-name$/ },
  {
    owner: 'EKS',
    key: /^(aws:eks:cluster-name|eks:(eks-)?cluster-name|eks:nodegroup-name|(ingress|service)\.eks\.amazonaws\.com\/stack)$/,
    except: 'eks',
  },
  { owner: 'Auto Scaling', key: /^(aws:autoscaling:groupName|application-autoscaling:resourceId)$/ },
  { owner: 'An EC2 fleet', key: /^aws:(ec2:fleet-id|ec2spot:fleet-request-id)$/ },
  { owner: 'A Kubernetes cluster', key: /^kubernetes\.io\/cluster\//, value: /^owned$/, except: 'eks' },
  { owner: 'Elastic Beanstalk', key: /^elasticbeanstalk:environment-id$/ },
  { owner: 'EMR', key: /^aws:elasticmapreduce:/ },
  { owner: 'AWS Batch', key: /^(AWSBatchServiceTag|aws:batch:.+)$/ },
  { owner: 'Service Catalog', key: /^aws:servicecatalog:provisionedProductArn$/ },
  { owner: 'Firewall Manager', key: /^FMManaged$/, value: /^true$/i },
  { owner: 'GuardDuty', key: /^GuardDutyManaged$/, value: /^true$/i, except: 'eks' },
  { owner: 'Another AWS service', key: /^aws:secretsmanager:owningService$/ },
  {
    owner: ACK,
    key: /^(services\.k8s\.aws\/(controller-version|namespace)|eks:(controller-version|kubernetes-resource-name))$/,
    alternative: 'Leave it to that object. If there is none, remove those tags, and discover again.',
  },
];

/** By Kind: a live attribute that shows an owner, or that the resource is another service's under the same API. */
const SIGNS: Readonly<Record<string, readonly [owner: string, path: string, value: RegExp]>> = {
  'elasticache/CacheCluster': ['Its replication group', 'ReplicationGroupId', /./],
  'kms/Key': ['AWS', 'KeyManager', /^AWS$/],
  'rds/DBCluster': ['DocumentDB or Neptune', 'Engine', /^(docdb|neptune)/],
  'rds/DBInstance': ['DocumentDB or Neptune', 'Engine', /^(docdb|neptune)/],
  'rds/GlobalCluster': ['DocumentDB or Neptune', 'Engine', /^(docdb|neptune)/],
  'rds/DBClusterParameterGroup': ['DocumentDB or Neptune', 'DBParameterGroupFamily', /^(docdb|neptune)/],
};

/** A tag whose value was not saved is undefined, and counts as a mark whatever value that asks for. */
export function ownerOf(
  kind: Kind | undefined,
  tags: ReadonlyMap<string, string | undefined>,
  live: MapValue | undefined,
): Owner | undefined {
  const [name, path, pattern] = (kind && own(SIGNS, kind.id)) ?? [];
  if (name && path && pattern?.test(printableText(valueAt(live, path)) ?? '')) return ownerCalled(name, `its ${path}`);

  for (const { owner, key, value, except, alternative } of MARKS) {
    const [tag] =
      [...tags].find(([one, text]) => key.test(one) && (text === undefined || (value?.test(text) ?? true))) ?? [];
    if (tag === undefined || (except !== undefined && except === kind?.service)) continue;
    return { ...ownerCalled(owner, `the tag ${tag}`, alternative), isAck: owner === ACK };
  }
  return undefined;
}

/** The services that deploy through stacks, and how they name them. */
const STACK_MAKERS: readonly (readonly [owner: string, name: RegExp])[] = [
  ['A stack set', /^StackSet-/],
  ['Elastic Beanstalk', /^awseb-e-\w+-(immutable-)?stack/],
  ['Service Catalog', /^SC-\d{12}-pp-/],
];

/** Of a selected stack's resource. Other marks say nothing here, since a template may set them itself. */
export function ownerInStack(stack: string, tags: ReadonlyMap<string, string>): Owner | undefined {
  const [maker] = STACK_MAKERS.find(([, name]) => name.test(stack)) ?? [];
  if (maker) return ownerCalled(maker, `the name of the stack ${stack}`);
  const ofAck = [...tags].filter(([tag]) => MARKS.some(({ owner, key }) => owner === ACK && key.test(tag)));
  return ownerOf(undefined, new Map(ofAck), undefined);
}

const TOOL = /^(terraform|terragrunt|opentofu|pulumi)$/i;
const NAMES_MANAGER = /^((managed|created|provisioned|deployed)[-_ ]?by|provisioner|iac)$/i;

/** The tag by which its authors say that a tool manages it, such as `ManagedBy=Terraform` or `Terraform=true`. */
export function tagNamingTool(tags: ReadonlyMap<string, string>): string | undefined {
  const names = ([key, value]: [string, string]): boolean =>
    NAMES_MANAGER.test(key) ? TOOL.test(value) : TOOL.test(key) && /^(true|yes)$/i.test(value);
  return [...tags].find(names)?.[0];
}

export function ownerCalled(name: string, sign: string, alternative = 'Leave it to its owner.'): Owner {
  return { name, reason: `${name} owns it, as ${sign} shows. ACK would compete with it.`, alternative };
}
