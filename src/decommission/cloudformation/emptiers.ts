/** CDK's custom resources whose delete handler empties another resource, each with the tag that allows it to. */
export const EMPTIERS: ReadonlyMap<string, string> = new Map([
  ['Custom::S3AutoDeleteObjects', 'aws-cdk:auto-delete-objects'],
  ['Custom::ECRAutoDeleteImages', 'aws-cdk:auto-delete-images'],
]);
