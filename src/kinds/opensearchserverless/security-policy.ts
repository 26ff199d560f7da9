import { bySpec, defineKind } from '../../mapping/index.js';

/** Collection is left unmapped for this reason. */
const NEVER_FOUND =
  "ACK's Collection cannot adopt it: the controller takes an ARN for adoption but looks a collection up by id, so it " +
  'would never find it and would try to create another.';

export default defineKind('SecurityPolicy', {
  // An encryption policy and a network policy may have the same name.
  facts: { name: { spec: 'name' }, type: { spec: 'type' } },
  identity: bySpec('name', 'type'),
  fields: {
    // One policy often serves the collections of several teams.
    policy: { ifOmitted: 'rewritten', evidence: 'discovery-or-trust' },
    description: 'rewritten',
  },

  terraform: {
    sources: [
      {
        type: 'aws_opensearchserverless_security_policy',
        attributes: { id: 'name', name: 'name', type: 'type' },
        physicalId: ['{name}/{type}'],
      },
    ],
    leavesAlone: { aws_opensearchserverless_collection: NEVER_FOUND },
  },

  cloudformation: {
    sources: [{ type: 'AWS::OpenSearchServerless::SecurityPolicy', attributes: {}, physicalId: ['{type}|{name}'] }],
    leavesAlone: { 'AWS::OpenSearchServerless::Collection': NEVER_FOUND },
  },

  live: {
    find: [
      {
        call: 'opensearchserverless list-security-policies --type {type} --max-results 100',
        each: 'securityPolicySummaries[].name',
        as: 'name',
      },
    ],
    reads: [
      {
        call: 'opensearchserverless get-security-policy --type {type} --name {name}',
        pick: 'securityPolicyDetail',
        absent: ['ResourceNotFoundException'],
      },
    ],
    // A network policy is a list, which would not go to a document by its name.
    rules: { policy: 'policy' },
  },
});
