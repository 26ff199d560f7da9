import { ackArn, bySpec, defineKind, erases, into, pointers, sideEffectOf } from '../../mapping/index.js';
import { ON_DELETE } from '../common-rules.js';
import { storedOtherwise } from '../resource-policy.js';

const ARN = 'arn:{partition}:ecr:{region}:{account}:repository/{name}';

const FUNCTIONS = pointers(
  { aws_lambda_function: 'image_uri', 'AWS::Lambda::Function': 'Code.ImageUri' },
  { nameIn: /^[^:@]+/ },
);

export default defineKind('Repository', {
  facts: {
    name: { spec: 'name', partOf: { arn: /(?<=:repository\/).+/ } },
    arn: ackArn({ built: ARN, live: 'repositoryArn' }),
    uri: { status: 'repositoryURI', built: '{account}.dkr.ecr.{region}.{dnsSuffix}/{name}', live: 'repositoryUri' },
    registryID: { built: '{account}', live: 'registryId' },
  },
  identity: bySpec('name'),
  fields: {
    policy: {
      ifOmitted: erases('delete the repository policy'),
      doubt: [storedOtherwise, sideEffectOf(FUNCTIONS, 'adds a statement for Lambda to its policy')],
    },
    lifecyclePolicy: erases('delete the lifecycle policy'),
    imageTagMutability: { ifOmitted: erases('make image tags mutable'), default: 'MUTABLE' },
    imageTagMutabilityExclusionFilters: erases('remove the exceptions to tag mutability'),
    imageScanningConfiguration: { ifOmitted: erases('turn scan-on-push off'), default: { scanOnPush: false } },
    encryptionConfiguration: { ifOmitted: 'ignored', members: { kmsKey: { refersTo: 'kms/Key' } } },
    registryID: 'ignored',
  },

  terraform: {
    sources: [
      {
        type: 'aws_ecr_repository',
        attributes: { id: 'name', name: 'name', arn: 'arn', repository_url: 'uri', registry_id: 'registryID' },
        rules: { force_delete: ON_DELETE },
      },
    ],
    folds: {
      aws_ecr_repository_policy: { parent: 'repository', rules: { policy: 'policy' } },
      aws_ecr_lifecycle_policy: { parent: 'repository', rules: { policy: 'lifecyclePolicy' } },
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ECR::Repository',
        attributes: { Ref: 'name', Arn: 'arn', RepositoryUri: 'uri' },
        rules: {
          RepositoryName: 'name',
          RepositoryPolicyText: 'policy',
          'LifecyclePolicy.LifecyclePolicyText': 'lifecyclePolicy',
          'LifecyclePolicy.RegistryId': 'registryID',
          ImageTagMutabilityExclusionFilters: into('imageTagMutabilityExclusionFilters', {
            ImageTagMutabilityExclusionFilterType: 'filterType',
            ImageTagMutabilityExclusionFilterValue: 'filter',
          }),
          EmptyOnDelete: ON_DELETE,
        },
      },
    ],
  },

  live: {
    find: [{ call: 'ecr describe-repositories', each: 'repositories[].repositoryName', as: 'name' }],
    reads: [
      { call: 'ecr describe-repositories', pick: 'repositories', where: { repositoryName: '{name}' } },
      { as: 'Tags', call: `ecr list-tags-for-resource --resource-arn ${ARN}`, pick: 'tags' },
      {
        as: 'policy',
        call: 'ecr get-repository-policy --repository-name {name}',
        pick: 'policyText',
        absent: ['RepositoryPolicyNotFoundException'],
      },
      {
        as: 'lifecyclePolicy',
        call: 'ecr get-lifecycle-policy --repository-name {name}',
        pick: 'lifecyclePolicyText',
        absent: ['LifecyclePolicyNotFoundException'],
      },
    ],
    rules: { repositoryName: 'name' },
  },
});
