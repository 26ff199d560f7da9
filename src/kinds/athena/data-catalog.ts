import { all, bySpec, defineKind, erases, toolOnly } from '../../mapping/index.js';
import { inAnotherPartition, NOT_FOUND, nameAndArn, readTags } from './common.js';

export default defineKind('DataCatalog', {
  facts: nameAndArn('datacatalog'),
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^AwsDataCatalog$/i } },
  needsAckTagsFirst: true,
  fields: {
    // Athena adds `catalog`, and reports `function` as two parameters.
    parameters: { ifOmitted: erases('replace the parameters that lead to its data'), evidence: 'discovery' },
    description: 'rewritten',
    type: 'rewritten',
  },
  holds: [inAnotherPartition],

  terraform: { sources: [{ type: 'aws_athena_data_catalog', attributes: { id: 'name', name: 'name', arn: 'arn' } }] },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Athena::DataCatalog',
        attributes: { Ref: 'name' },
        rules: all(['ConnectionType', 'Error', 'Status'], toolOnly('Athena reports it, and it is no setting.')),
      },
    ],
  },

  live: {
    find: [{ call: 'athena list-data-catalogs', each: 'DataCatalogsSummary[].CatalogName', as: 'name' }],
    reads: [
      { call: 'athena get-data-catalog --name {name}', pick: 'DataCatalog', absent: NOT_FOUND },
      readTags('datacatalog'),
    ],
  },
});
