import type { Skip } from '../../../model/estate.js';
import { isDeployedAsWritten } from '../deployment/identify.js';

const RETAIN_WARNING =
  'A stack whose extension is gone may refuse the update that adds `DeletionPolicy: Retain`, so try that update first.';
const RETIRED = 'is a retired third-party type, from AWS Quick Start';
const NOTHING_TO_ADOPT = 'Nothing needs adopting: it goes away with the stack.';

const BOOKKEEPING =
  /^AWS::CloudFormation::(TypeActivation|WaitCondition(Handle)?|Macro|Publisher|PublicTypeVersion|(Hook|Module|Resource)(Default)?Version|HookTypeConfig)$/;

/** It configures a bucket that is adopted, so it is folded like any other child. */
const FOLDED_CUSTOM_RESOURCE = 'Custom::S3BucketNotifications';

/** Why a type has nothing to adopt, whatever controllers there are. */
export function skipOf(type: string, processedTemplateRemedy: string): Skip | undefined {
  if (type === 'AWSQS::EKS::Cluster') {
    const alternative = `Adopt the cluster itself with --arn: \`aws eks describe-cluster --name NAME\` gives its ARN. ${RETAIN_WARNING}`;
    return { reason: `${type} ${RETIRED}. A real EKS cluster stands behind it.`, alternative };
  }
  if (type.startsWith('AWSQS::Kubernetes::')) {
    const what = type.endsWith('::Helm') ? 'Helm release' : 'Kubernetes object';
    const reason = `${type} ${RETIRED}. It stands for a ${what}, not an AWS resource.`;
    return { reason, alternative: `The ${what} belongs in Argo CD or Flux. ${RETAIN_WARNING}` };
  }
  if (type.startsWith('AWSQS::')) {
    return { reason: `${type} ${RETIRED}.`, alternative: `Adopt what it created by hand. ${RETAIN_WARNING}` };
  }
  if (BOOKKEEPING.test(type)) {
    return { reason: `${type} is CloudFormation's own bookkeeping.`, alternative: NOTHING_TO_ADOPT };
  }
  if (type === 'AWS::CDK::Metadata') return { reason: `${type} is CDK's usage record.`, alternative: NOTHING_TO_ADOPT };
  if (type === FOLDED_CUSTOM_RESOURCE) return undefined;
  if (type.startsWith('Custom::') || type === 'AWS::CloudFormation::CustomResource') return customResource(type);
  if (!isDeployedAsWritten(type)) {
    return { reason: `${type} stands for other resources, and is not expanded.`, alternative: processedTemplateRemedy };
  }
  if (type.startsWith('AWS::')) return undefined;
  return {
    reason: `${type} is a third-party type, not an AWS resource.`,
    alternative: "Keep it in CloudFormation, or move it to its vendor's Kubernetes operator.",
  };
}

/** `contents` says where the resources of the nested stack went. */
export function nestedStackSkip(contents: string): Skip {
  return {
    reason: `A nested stack is CloudFormation's own bookkeeping. ${contents}`,
    alternative: 'Set `DeletionPolicy: Retain` on the resources inside it: on the stack alone, that only detaches it.',
  };
}

function customResource(type: string): Skip {
  const danger = /^Custom::(S3AutoDeleteObjects|ECRAutoDeleteImages)$/.test(type)
    ? 'deleting it empties the bucket or repository, even a retained one'
    : 'deleting it runs its delete handler';
  return {
    reason: `${type} is a custom resource: only its handler knows what it created or changed.`,
    alternative: `Adopt what it manages by hand. Set \`DeletionPolicy: Retain\` on it, because ${danger}.`,
  };
}
