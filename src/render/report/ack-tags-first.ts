import { allControllers } from '../../catalog/catalog.js';
import { ACK_TAG_PREFIX, GRAPH_TAGS } from '../../mapping/tags.js';
import type { AckObject } from '../../plan/plan.js';
import { blocks, codeBlock, count, foldedIfLong } from '../../text/markdown.js';
import { awsCommand, shellWord } from '../../text/shell.js';
import type { ReportInput } from './context.js';

const KRO_VERSION = 'v0.9.3';

/** Where adding ACK's own tags would itself cause a Modify, the user adds them beforehand. */
export function ackTagsFirst({ plan, manifests }: ReportInput): string | false {
  const waiting = plan.objects.filter(({ kind, verdict }) => kind.needsAckTagsFirst && verdict !== 'ready');
  if (waiting.length === 0) return false;
  const isMember = ({ resource }: AckObject): boolean => manifests.placements.get(resource.id)?.slot !== undefined;

  const versions = new Map(
    waiting.map(({ kind: { service } }) => [versionVariable(service), allControllers().get(service)?.version]),
  );
  if (waiting.some(isMember)) versions.set('KRO_VERSION', KRO_VERSION);
  const commands = [
    ...Array.from(versions, ([name, version]) => `${name}=\${${name}:-${version}}`),
    ...waiting.map((object) => tagCommand(object, isMember(object))),
  ];
  return blocks(
    "### Add ACK's tags first",
    'For these resources, even the tags that ACK adds would cause a Modify call that applies at once. Add the tags ' +
      'yourself, then run discovery into a new folder. The values must be exactly those that your controller would ' +
      'write, so **set the versions to the ones that you run**, and check the namespace. These are the tags of the ' +
      'Helm charts. EKS Capabilities writes others, under `eks:`, so there these resources should stay read-only.',
    foldedIfLong(waiting.length, count(waiting.length, 'command'), codeBlock('sh', commands)),
  );
}

function versionVariable(service: string): string {
  return `ACK_${service.toUpperCase()}_VERSION`;
}

function tagCommand({ kind, facts, namespace = 'default', region, resource }: AckObject, isMember: boolean): string {
  const arn = facts.get('arn');
  if (arn === undefined) return `# ${JSON.stringify(resource.address)}: its ARN is not known yet; run discovery first`;
  const [managedBy, kroVersion] = GRAPH_TAGS;
  const tags = [
    `${ACK_TAG_PREFIX}controller-version=${kind.service}-"$${versionVariable(kind.service)}"`,
    `${ACK_TAG_PREFIX}namespace=${shellWord(namespace)}`,
    ...(isMember ? [`${managedBy}=kro`, `${kroVersion}="$KRO_VERSION"`] : []),
  ];
  // A global service's resources are tagged in its home region.
  const home = kind.foundInAnyRegion && arn.startsWith('arn:aws:') ? 'us-east-1' : region;
  const command = awsCommand(['resourcegroupstaggingapi', 'tag-resources', '--resource-arn-list', arn], home);
  return `${command} --tags ${tags.join(',')}`;
}
