import { prove } from '../harness/prove.js';

prove({
  name: 'a domain',
  folder: 'test/lab/proof/fixtures/opensearch',
  flavour: 'terraform',
  deploysThroughProxy: true,
  before: ({ aws }) =>
    aws(
      'opensearch',
      'create-domain',
      '--cli-input-json',
      JSON.stringify({
        DomainName: 'logs',
        EngineVersion: 'OpenSearch_2.13',
        ClusterConfig: { InstanceType: 'r6g.large.search', InstanceCount: 2 },
        EBSOptions: { EBSEnabled: true, VolumeSize: 100 },
        TagList: [{ Key: 'team', Value: 'data' }],
      }),
    ),
  neverUpdated: ['aws_opensearch_domain.logs'],
  runs: [{ evidence: 'state+discovery' }],
});
