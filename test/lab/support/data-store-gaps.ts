import { amend, type HttpReply, jsonReply, notFound, type Patch, replacing, withDefaults } from './patch.js';

/** The patches for RDS, ElastiCache, MemoryDB, MSK, EFS and OpenSearch. */
export function dataStorePatches(): Record<string, Patch> {
  return {
    'rds:CreateDBInstance': ownResourceId,
    'rds:DescribeDBInstances': ownResourceId,
    'rds:ModifyDBInstance': ownResourceId,
    'rds:DescribeDBParameters': setByUser,
    'rds:DescribeDBClusterParameters': setByUser,
    'rds:DescribeEngineDefaultParameters': answer('<EngineDefaults><Parameters/></EngineDefaults>'),
    'rds:DescribeEngineDefaultClusterParameters': answer('<EngineDefaults><Parameters/></EngineDefaults>'),
    ...globalClusterTags(),

    'elasticache:DescribeEvents': answer('<Events/>'),
    'elasticache:ListAllowedNodeTypeModifications': answer(''),
    'elasticache:DescribeCacheClusters': groupMember,

    'memorydb:DescribeEvents': async () => jsonReply({ Events: [] }),
    'memorydb:ListAllowedNodeTypeUpdates': async () => jsonReply({}),

    'kafka:DescribeCluster': async (_, forward) =>
      amend(await forward(), 'clusterInfo', ({ storageMode }) => ({
        state: 'ACTIVE',
        storageMode: storageMode ?? 'LOCAL',
      })),
    'kafka:DescribeClusterV2': async (_, forward) => amend(await forward(), 'clusterInfo', () => ({ state: 'ACTIVE' })),
    'kafka:GetBootstrapBrokers': async () => jsonReply({}),
    'kafka:ListScramSecrets': async () => jsonReply({ secretArnList: [] }),
    'kafka:GetClusterPolicy': notFound('NotFoundException', 'The cluster has no policy.'),

    'elasticfilesystem:DescribeReplicationConfigurations': notFound('ReplicationNotFound', 'It is not replicated.'),
    'elasticfilesystem:DescribeFileSystems': withDefaults('FileSystems', {
      FileSystemProtection: { ReplicationOverwriteProtection: 'ENABLED' },
    }),
    // EFS takes an ARN or an id, and moto only the id.
    'elasticfilesystem:TagResource': ({ path }, forward) => forward(undefined, { path: path.replace(/arn.*%2F/, '') }),

    // moto's Auto-Tune never finishes starting, and its domains never become active.
    'es:DescribeDomain': async (_, forward) =>
      amend(await forward(), 'DomainStatus', () => ({
        AutoTuneOptions: { State: 'ENABLED' },
        DomainProcessingStatus: 'Active',
      })),
    'es:DescribeDomainConfig': async (_, forward) =>
      amend(await forward(), 'DomainConfig', () => ({ AutoTuneOptions: { Options: { DesiredState: 'ENABLED' } } })),
  };
}

function queryReply(operation: string, result: string): HttpReply {
  const xml = `<${operation}Response><${operation}Result>${result}</${operation}Result></${operation}Response>`;
  return { status: 200, headers: { 'content-type': 'text/xml' }, body: Buffer.from(xml) };
}

function answer(result: string): Patch {
  return async ({ operation }) => queryReply(operation, result);
}

/** moto gives every instance the same resource id, by which Terraform looks it up. This one spells the name in hex. */
const ownResourceId: Patch = async ({ body }, forward) => {
  const { Action = '', Version = '', ...form } = body as Record<string, string>;
  const wanted = form['Filters.Filter.1.Name'] === 'dbi-resource-id' && form['Filters.Filter.1.Values.Value.1'];
  const DBInstanceIdentifier = wanted && Buffer.from(wanted.slice('db-'.length), 'hex').toString();
  const byName = DBInstanceIdentifier && new URLSearchParams({ Action, Version, DBInstanceIdentifier });
  const reply = await forward(byName ? Buffer.from(byName.toString()) : undefined);

  const instances = reply.body.toString().split(/(?=<DBInstance>)/);
  const withOwnIds = instances.map((xml) => {
    const name = /<DBInstanceIdentifier>([^<]+)/.exec(xml)?.[1] ?? '';
    return xml.replace(/(?<=<DbiResourceId>)[^<]+/, `db-${Buffer.from(name).toString('hex')}`);
  });
  return { ...reply, body: Buffer.from(withOwnIds.join('')) };
};

/** moto lists only the parameters that were set, and does not say who set them. */
const setByUser: Patch = async (_, forward) =>
  replacing(await forward(), /<\/ParameterName>/g, '$&<Source>user</Source><IsModifiable>true</IsModifiable>');

/** moto names the members of a replication group, but does not describe them. */
const groupMember: Patch = async ({ operation, body }, forward) => {
  const { CacheClusterId = '' } = body as Record<string, string>;
  if (!/-00\d$/.test(CacheClusterId)) return forward();
  return queryReply(
    operation,
    `<CacheClusters><CacheCluster>
      <CacheClusterId>${CacheClusterId}</CacheClusterId>
      <CacheClusterStatus>available</CacheClusterStatus>
      <Engine>redis</Engine>
      <EngineVersion>7.1.0</EngineVersion>
      <CacheSubnetGroupName>cache</CacheSubnetGroupName>
      <PreferredMaintenanceWindow>sun:05:00-sun:06:00</PreferredMaintenanceWindow>
      <CacheParameterGroup><CacheParameterGroupName>default.redis7</CacheParameterGroupName></CacheParameterGroup>
    </CacheCluster></CacheClusters>`,
  );
};

/** moto refuses the ARN of a global cluster. A scenario may have one such cluster. */
function globalClusterTags(): Record<string, Patch> {
  let tags = '';
  return {
    'rds:AddTagsToResource': async ({ operation, body }, forward) => {
      const form = body as Record<string, string>;
      if (!form.ResourceName?.includes(':global-cluster:')) return forward();
      for (const name of Object.keys(form).filter((parameter) => parameter.endsWith('.Key'))) {
        tags += `<Tag><Key>${form[name]}</Key><Value>${form[name.replace(/Key$/, 'Value')]}</Value></Tag>`;
      }
      return queryReply(operation, '');
    },
    'rds:DescribeGlobalClusters': async (_, forward) =>
      replacing(await forward(), /<TagList\s*\/>|<TagList><\/TagList>/, `<TagList>${tags}</TagList>`),
  };
}
