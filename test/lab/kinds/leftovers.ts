/**
 * Types and `type.attribute` paths that a Kind may name although the schemas lack them, such as those of AWS provider 5,
 * which older code and state still hold.
 */
export const LEFTOVERS: readonly string[] = [
  // cfn-lint's schema has it; the CDK's, which is used here, does not.
  'AWS::Route53::RecordSet.GeoProximityLocation',
];
