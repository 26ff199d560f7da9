import { cborAsJson } from './cbor-gaps.js';
import { dataStorePatches } from './data-store-gaps.js';
import { ec2Patches } from './ec2-gaps.js';
import { edgePatches } from './edge-gaps.js';
import { lambdaPatches } from './lambda-gaps.js';
import { amend, jsonReply, type Patch, replacing, withDefaults } from './patch.js';
import { resolverPatches } from './resolver-gaps.js';
import { sideEffectPatches } from './side-effects.js';
import { storedPolicyPatches } from './stored-policies.js';
import { taggingPatches } from './tagging-gaps.js';

const DEFAULT_ENCRYPTION =
  '<ServerSideEncryptionConfiguration><Rule><ApplyServerSideEncryptionByDefault><SSEAlgorithm>AES256</SSEAlgorithm>' +
  '</ApplyServerSideEncryptionByDefault><BucketKeyEnabled>false</BucketKeyEnabled></Rule>' +
  '</ServerSideEncryptionConfiguration>';

const ECS_SCALING_ROLE =
  'arn:aws:iam::123456789012:role/aws-service-role/ecs.application-autoscaling.amazonaws.com/' +
  'AWSServiceRoleForApplicationAutoScaling_ECSService';

/** What AWS answers, where moto would stop or mislead a controller. Keyed by `service:Operation` or `service:*`. */
export function motoPatches(): ReadonlyMap<string, Patch> {
  const patches = gapPatches();
  for (const [key, outer] of Object.entries({ ...storedPolicyPatches(), ...sideEffectPatches() })) {
    const inner = patches.get(key);
    patches.set(key, inner ? (call, forward) => outer(call, () => inner(call, forward)) : outer);
  }
  return patches;
}

function gapPatches(): Map<string, Patch> {
  const eksTags = new Map<string, object>();

  return new Map<string, Patch>(
    Object.entries({
      ...dataStorePatches(),
      ...ec2Patches(),
      ...edgePatches(),
      ...lambdaPatches(),
      ...resolverPatches(),
      ...taggingPatches(),

      'monitoring:*': cborAsJson,

      'dynamodb:DescribeContributorInsights': async () => jsonReply({ ContributorInsightsStatus: 'DISABLED' }),

      'elasticloadbalancing:DescribeLoadBalancers': async (_, forward) => {
        const unset = '<EnablePrefixForIpv6SourceNat>off</EnablePrefixForIpv6SourceNat>';
        return replacing(await forward(), /<\/IpAddressType>/g, `$&${unset}`);
      },

      's3:GetBucketEncryption': async (_, forward) => {
        const reply = await forward();
        const isUnset = reply.body.includes('ServerSideEncryptionConfigurationNotFoundError');
        return isUnset ? { status: 200, headers: {}, body: Buffer.from(DEFAULT_ENCRYPTION) } : reply;
      },

      // With moto's spaces in it, Terraform plans an update for ever.
      'sqs:GetQueueAttributes': async (_, forward) =>
        amend(await forward(), 'Attributes', ({ RedrivePolicy } = {}) => ({
          RedrivePolicy: typeof RedrivePolicy === 'string' ? JSON.stringify(JSON.parse(RedrivePolicy)) : undefined,
        })),

      // SNS leaves out a delivery policy that is not set.
      'sns:GetTopicAttributes': async (_, forward) => {
        const unset = /<entry>\s*<key>DeliveryPolicy<\/key>\s*(<value\/>|<value><\/value>)\s*<\/entry>/;
        return replacing(await forward(), unset, '');
      },

      'eks:DescribeCluster': async (_, forward) =>
        amend(await forward(), 'cluster', ({ accessConfig, deletionProtection }) => ({
          accessConfig: accessConfig ?? { authenticationMode: 'CONFIG_MAP' },
          deletionProtection: deletionProtection ?? false,
        })),

      'eks:TagResource': async ({ path, body }, forward) => {
        const arn = decodeURIComponent(path.replace('/tags/', ''));
        if (arn.includes(':cluster/')) return forward();
        eksTags.set(arn, { ...eksTags.get(arn), ...(body as { tags: object }).tags });
        return jsonReply({});
      },

      'eks:DescribeNodegroup': async (_, forward) =>
        amend(await forward(), 'nodegroup', ({ nodegroupArn, tags }) => ({
          tags: { ...(tags as object), ...eksTags.get(String(nodegroupArn)) },
        })),

      'eks:DescribeFargateProfile': async (_, forward) =>
        amend(await forward(), 'fargateProfile', ({ fargateProfileArn, tags }) => ({
          tags: { ...(tags as object), ...eksTags.get(String(fargateProfileArn)) },
        })),

      'application-autoscaling:DescribeScalableTargets': withDefaults('ScalableTargets', {
        RoleARN: ECS_SCALING_ROLE,
        SuspendedState: {
          DynamicScalingInSuspended: false,
          DynamicScalingOutSuspended: false,
          ScheduledScalingSuspended: false,
        },
      }),

      // Only Terraform makes these calls.
      'application-autoscaling:ListTagsForResource': async () => jsonReply({ Tags: {} }),
      'states:ListStateMachineVersions': async () => jsonReply({ stateMachineVersions: [] }),
      'states:ValidateStateMachineDefinition': async () => jsonReply({ result: 'OK', diagnostics: [] }),

      // moto would lose the group, so the change is recorded but not made.
      'rds:ModifyDBSubnetGroup': async ({ body }, forward) => {
        const { DBSubnetGroupName = '', Version = '' } = body as Record<string, string>;
        const describe = new URLSearchParams({ Action: 'DescribeDBSubnetGroups', DBSubnetGroupName, Version });
        const reply = await forward(Buffer.from(describe.toString()));
        const xml = reply.body.toString().replaceAll('DescribeDBSubnetGroups', 'ModifyDBSubnetGroup');
        return { ...reply, body: Buffer.from(xml.replace(/<\/?DBSubnetGroups>/g, '')) };
      },
    } satisfies Record<string, Patch>),
  );
}
