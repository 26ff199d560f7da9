import { printableText } from '../../../model/value.js';
import { field } from '../source/syntax.js';
import { pick, s3Location, uploaded } from './fragment.js';
import type { Generator } from './output.js';

const LAYER = 'AWS::Lambda::LayerVersion';

/** Its logical id ends in a digest of what was uploaded, so it is expanded only when the deployed stack gives that. */
export function expandLayer(generator: Generator): void {
  const { logicalId, output, properties, source } = generator;
  const retention = generator.property('RetentionPolicy');
  const isRetained = !retention || printableText(output.evaluate(retention))?.toLowerCase() === 'retain';
  if (!isRetained) {
    const remedy = 'Remove its `RetentionPolicy`, which overrides `DeletionPolicy`. That publishes a new version.';
    output.unretainable.push({
      what: `the layer ${logicalId}`,
      remedy,
      addresses: [],
      at: retention.at ?? generator.at,
    });
  }

  const deployedId = output.deployedWithDigest(logicalId, LAYER);
  if (deployedId === undefined) return;
  const uri = generator.property('ContentUri');
  const location = s3Location(uri);
  const Content = location
    ? { S3Bucket: location.Bucket, S3Key: location.Key, S3ObjectVersion: location.Version }
    : uploaded('ContentUri', uri?.at ?? generator.at);
  const settings = pick(properties, 'Description', 'CompatibleArchitectures', 'CompatibleRuntimes', 'LicenseInfo');
  const written = (!retention && field(source.body, 'DeletionPolicy')) || 'Retain';
  output.declarations.delete(logicalId);
  output.nicknames.set(logicalId, deployedId);
  generator.add(
    deployedId,
    LAYER,
    { ...settings, Content, LayerName: generator.property('LayerName') ?? logicalId },
    { DeletionPolicy: isRetained ? written : 'Delete' },
  );
}
