import { describe, expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree, SUBNETS, stateWith, terraformOf } from './deployed.js';
import { planOf } from './support.js';

const ROLE = 'arn:aws:iam::123456789012:role';
const POLICY = 'arn:aws:eks::aws:cluster-access-policy';
const LOGGING = {
  clusterLogging: [
    { enabled: true, types: ['api', 'audit'] },
    { enabled: false, types: ['authenticator', 'controllerManager', 'scheduler'] },
  ],
};

it('maps the same specs from Terraform and CloudFormation', async () => {
  const { terraform } = await expectDialectsToAgree('eks', {
    'aws_eks_cluster.main': 'Main',
    'aws_eks_node_group.workers': 'Workers',
    'aws_eks_fargate_profile.jobs': 'Jobs',
    'aws_eks_addon.ebs': 'Ebs',
    'aws_eks_access_entry.developers': 'Developers',
    'aws_eks_pod_identity_association.cart': 'Cart',
    'aws_eks_identity_provider_config.staff': 'Staff',
  });
  const spec = (address) => terraform.object(address).spec;
  expect(spec('aws_eks_cluster.main')).toMatchObject({ logging: LOGGING, resourcesVPCConfig: { subnetIDs: SUBNETS } });
  expect(spec('aws_eks_node_group.workers').taints).toEqual([{ key: 'batch', value: 'true', effect: 'NO_SCHEDULE' }]);
  expect(spec('aws_eks_node_group.workers')).not.toHaveProperty('version');
  expect(spec('aws_eks_fargate_profile.jobs').selectors).toEqual([{ namespace: 'jobs', labels: { size: 'small' } }]);
  expect(spec('aws_eks_access_entry.developers').accessPolicies).toEqual([
    { policyARN: `${POLICY}/AmazonEKSEditPolicy`, accessScope: { type: 'namespace', namespaces: ['shop'] } },
  ]);
  expect(spec('aws_eks_identity_provider_config.staff').oidc.requiredClaims).toEqual({ hd: 'example.com' });
});

it("takes no version or size on the source's word", async () => {
  const { object } = await planOf(terraformOf('eks'), { trustSource: true });
  const unsettled = (address) => object(address).findings.flatMap(({ fields }) => fields);
  expect(unsettled('aws_eks_cluster.main')).toContain('version');
  expect(unsettled('aws_eks_node_group.workers')).toEqual(['launchTemplate', 'scalingConfig']);
  expect(unsettled('aws_eks_addon.ebs')).toEqual(['addonVersion']);
  expect(object('aws_eks_pod_identity_association.cart').verdict).toBe('ready');
});

it('writes the deployed cluster, in the form that AWS reports it', async () => {
  const { spec, reasons } = await afterDiscovery('eks', 'aws_eks_cluster.main', {
    'eks describe-cluster --name shop': {
      cluster: {
        name: 'shop',
        version: '1.32',
        resourcesVpcConfig: { subnetIds: SUBNETS, vpcId: 'vpc-0a', publicAccessCidrs: ['0.0.0.0/0'] },
        kubernetesNetworkConfig: { serviceIpv4Cidr: '172.20.0.0/16', ipFamily: 'ipv4' },
        logging: LOGGING,
        accessConfig: { authenticationMode: 'API' },
        deletionProtection: false,
        tags: {},
      },
    },
  });
  expect(reasons).toEqual([]);
  expect(spec).toMatchObject({
    version: '1.32',
    kubernetesNetworkConfig: { serviceIPv4CIDR: '172.20.0.0/16', ipFamily: 'ipv4' },
    accessConfig: { authenticationMode: 'API' },
    deletionProtection: false,
  });
});

describe('a node group', () => {
  const launchTemplate = { id: 'lt-0a', name: 'workers', version: '7' };

  it('gets its launch template whole, leaves its desired size to others, and names no version', async () => {
    const { spec, reasons, kind } = await afterDiscovery('eks', 'aws_eks_node_group.workers', {
      'eks describe-nodegroup --cluster-name shop --nodegroup-name workers': {
        nodegroup: { nodegroupName: 'workers', clusterName: 'shop', releaseVersion: '1.31.2-20241121', launchTemplate },
      },
    });
    expect(reasons).toEqual([]);
    expect(spec.launchTemplate).toEqual(launchTemplate);
    expect(spec).not.toHaveProperty('releaseVersion');
    expect(kind.annotations).toEqual({ 'eks.services.k8s.aws/desired-size-managed-by': 'external-autoscaler' });
  });

  it("does not take state's zeros for settings", async () => {
    const state = stateWith('aws_eks_node_group.workers', {
      cluster_name: 'shop',
      node_group_name: 'workers',
      disk_size: 0,
      update_config: [{ max_unavailable: 0, max_unavailable_percentage: 33, update_strategy: '' }],
    });
    const { object } = await planOf({ ...terraformOf('eks'), 'terraform.tfstate': state });
    const { spec } = object('aws_eks_node_group.workers');
    expect(spec.updateConfig).toEqual({ maxUnavailablePercentage: 33 });
    expect(spec).not.toHaveProperty('diskSize');
  });
});

describe('an add-on', () => {
  const arn = 'arn:aws:eks:eu-west-1:123456789012:podidentityassociation/shop/a-1';
  const replies = (status) => ({
    'eks describe-addon --cluster-name shop --addon-name aws-ebs-csi-driver': {
      addon: { addonName: 'aws-ebs-csi-driver', addonVersion: 'v1.38.0', status, podIdentityAssociations: [arn] },
    },
    'eks list-pod-identity-associations --cluster-name shop': {
      associations: [{ associationId: 'a-1', ownerArn: 'arn:aws:eks:addon' }, { associationId: 'a-2' }],
    },
    'eks describe-pod-identity-association --cluster-name shop --association-id a-1': {
      association: { associationArn: arn, roleArn: `${ROLE}/newer`, serviceAccount: 'ebs' },
    },
  });

  it('keeps the associations that it has in AWS', async () => {
    const { spec, reasons } = await afterDiscovery('eks', 'aws_eks_addon.ebs', replies('ACTIVE'));
    expect(reasons).toEqual([]);
    expect(spec.podIdentityAssociations).toEqual([{ roleARN: `${ROLE}/newer`, serviceAccount: 'ebs' }]);
  });

  it('stays read-only once it has failed', async () => {
    const { reasons } = await afterDiscovery('eks', 'aws_eks_addon.ebs', replies('UPDATE_FAILED'));
    expect(reasons).toEqual([expect.stringContaining('UPDATE_FAILED')]);
  });
});

describe('an access entry', () => {
  it('keeps a policy that was associated by hand', async () => {
    const entry = `--cluster-name shop --principal-arn ${ROLE}/developers`;
    const accessScope = { type: 'cluster', namespaces: [] };
    const { spec, reasons } = await afterDiscovery('eks', 'aws_eks_access_entry.developers', {
      [`eks describe-access-entry ${entry}`]: { accessEntry: { type: 'STANDARD', username: 'developer' } },
      [`eks list-associated-access-policies ${entry}`]: {
        associatedAccessPolicies: [{ policyArn: `${POLICY}/AmazonEKSViewPolicy`, accessScope }],
      },
    });
    expect(reasons).toEqual([]);
    expect(spec.accessPolicies).toEqual([
      { policyARN: `${POLICY}/AmazonEKSViewPolicy`, accessScope: { type: 'cluster' } },
    ]);
  });

  it("takes the policies of its own cluster alone, also when they name the principal by a role's ARN", async () => {
    const { object, entry } = await planOf({
      'main.tf': `
        resource "aws_iam_role" "ops" {
          name               = "ops"
          assume_role_policy = "{}"
        }
        resource "aws_eks_access_entry" "ops" {
          for_each      = toset(["live", "test"])
          cluster_name  = each.key
          principal_arn = aws_iam_role.ops.arn
        }
        resource "aws_eks_access_policy_association" "admin" {
          for_each      = toset(["test", "elsewhere"])
          cluster_name  = each.key
          principal_arn = aws_iam_role.ops.arn
          policy_arn    = "${POLICY}/\${each.key}"
          access_scope { type = "cluster" }
        }`,
    });
    expect(object('aws_eks_access_entry.ops["test"]').spec.accessPolicies).toEqual([
      { policyARN: `${POLICY}/test`, accessScope: { type: 'cluster' } },
    ]);
    expect(object('aws_eks_access_entry.ops["live"]').spec).not.toHaveProperty('accessPolicies');
    expect(entry('aws_eks_access_policy_association.admin["elsewhere"]').verdict).toBe('skipped');
  });
});

it('finds a pod identity association by its service account', async () => {
  const { spec, reasons } = await afterDiscovery('eks', 'aws_eks_pod_identity_association.cart', {
    'eks list-pod-identity-associations --cluster-name shop --namespace shop --service-account cart': {
      associations: [{ associationId: 'a-2' }],
    },
    'eks describe-pod-identity-association --cluster-name shop --association-id a-2': {
      association: { roleArn: `${ROLE}/cart`, targetRoleArn: `${ROLE}/other`, disableSessionTags: false },
    },
  });
  expect(reasons).toEqual([]);
  expect(spec).toMatchObject({ serviceAccount: 'cart', targetRoleARN: `${ROLE}/other`, disableSessionTags: false });
});
