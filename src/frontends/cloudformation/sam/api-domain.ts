import { printableText } from '../../../model/value.js';
import { field, itemsOf, type Syntax } from '../source/syntax.js';
import { digestOf, type Fragment, type FragmentMap, isOn, pick, ref } from './fragment.js';
import type { Generator } from './output.js';

/** The hosted zone of every CloudFront distribution. */
const CLOUDFRONT_ZONE = 'Z2FDTNDATAQYW2';

interface Domain {
  readonly written: Syntax;
  /** Of its name, as it ends the logical id. */
  readonly digest: string;
  readonly endpoint: string;
  readonly basePaths: readonly string[];
}

export function addRestDomain(generator: Generator, stageId: string): void {
  const domain = domainOf(generator);
  if (!domain) return;
  const { written, digest, endpoint, basePaths } = domain;
  const { logicalId } = generator;
  const domainId = `ApiGatewayDomainName${digest}`;
  addDomainName(generator, domainId, 'AWS::ApiGateway::DomainName', {
    ...pick(written, 'DomainName', 'MutualTlsAuthentication', 'SecurityPolicy', 'OwnershipVerificationCertificateArn'),
    [endpoint === 'REGIONAL' ? 'RegionalCertificateArn' : 'CertificateArn']: field(written, 'CertificateArn'),
    EndpointConfiguration: { Types: [endpoint], IpAddressType: field(written, 'IpAddressType') },
  });
  const isKept = field(written, 'NormalizeBasePath') !== undefined && !isOn(field(written, 'NormalizeBasePath'));
  for (const path of basePaths.length > 0 ? basePaths : [undefined]) {
    const letters = path?.replace(/[^\p{L}\p{N}]/gu, '');
    generator.add(`${logicalId}${letters ?? ''}BasePathMapping`, 'AWS::ApiGateway::BasePathMapping', {
      DomainName: ref(domainId),
      RestApiId: ref(logicalId),
      Stage: ref(stageId),
      BasePath: isKept ? path : letters,
    });
  }
  addRecords(generator, domain, domainId);
}

export function addHttpDomain(generator: Generator, stageId: string, Tags: Fragment): void {
  const domain = domainOf(generator);
  if (!domain) return;
  const { written, digest, endpoint, basePaths } = domain;
  const { logicalId } = generator;
  const domainId = `ApiGatewayDomainNameV2${digest}`;
  const certificate = pick(written, 'CertificateArn', 'OwnershipVerificationCertificateArn', 'SecurityPolicy');
  addDomainName(generator, domainId, 'AWS::ApiGatewayV2::DomainName', {
    ...pick(written, 'DomainName', 'MutualTlsAuthentication'),
    DomainNameConfigurations: [{ ...certificate, EndpointType: endpoint }],
    Tags,
  });
  for (const path of basePaths.length > 0 ? basePaths : [undefined]) {
    generator.add(`${logicalId}${path?.replace(/[-_/]/g, '') ?? ''}ApiMapping`, 'AWS::ApiGatewayV2::ApiMapping', {
      DomainName: ref(domainId),
      ApiId: ref(logicalId),
      Stage: ref(stageId),
      ApiMappingKey: path?.replace(/^\/+|\/+$/g, ''),
    });
  }
  addRecords(generator, domain, domainId);
}

/** Undefined if the API has none, or its logical ids cannot be worked out. */
function domainOf(generator: Generator): Domain | undefined {
  const written = generator.property('Domain');
  if (!written) return undefined;
  const name = textOf(generator, field(written, 'DomainName'));
  const configured = field(written, 'EndpointConfiguration');
  const endpoint = configured ? textOf(generator, configured) : 'REGIONAL';
  const paths = itemsOf(field(written, 'BasePath')).map((path) => textOf(generator, path));
  if (name === undefined || endpoint === undefined || endpoint === 'PRIVATE' || paths.includes(undefined)) {
    generator.leave('the custom domain', 'resources');
    return undefined;
  }
  return { written, digest: digestOf(name), endpoint, basePaths: paths.flatMap((path) => path || []) };
}

/** SAM looks through a parameter, but hashes any other function as it is written. */
function textOf({ output }: Generator, node: Syntax | undefined): string | undefined {
  return printableText(node && field(node, 'Ref') ? output.evaluate(node) : node);
}

/** APIs may share a domain, and the last one describes it. */
function addDomainName(generator: Generator, domainId: string, type: string, properties: FragmentMap): void {
  const { declarations, nicknames } = generator.output;
  if (declarations.get(domainId)?.generatedBy) declarations.delete(domainId);
  generator.add(domainId, type, properties);
  nicknames.set(`${generator.logicalId}.DomainName`, domainId);
}

/** The records of all the APIs in one zone go in one group, which takes its attributes from the first. */
function addRecords(generator: Generator, { written, endpoint }: Domain, domainId: string): void {
  const route53 = field(written, 'Route53');
  if (!route53) return;
  const zoneKey = field(route53, 'HostedZoneId') ? 'HostedZoneId' : 'HostedZoneName';
  const zone = textOf(generator, field(route53, zoneKey));
  if (zone === undefined || isOn(field(route53, 'SeparateRecordSetGroup'))) {
    generator.leave("the custom domain's DNS records", 'resources');
    return;
  }

  const attribute = (name: string): Fragment => ({ 'Fn::GetAtt': [domainId, name] });
  const target =
    endpoint === 'REGIONAL'
      ? { HostedZoneId: attribute('RegionalHostedZoneId'), DNSName: attribute('RegionalDomainName') }
      : {
          HostedZoneId: CLOUDFRONT_ZONE,
          DNSName: field(route53, 'DistributionDomainName') ?? attribute('DistributionDomainName'),
        };
  const records = (isOn(field(route53, 'IpV6')) ? ['A', 'AAAA'] : ['A']).map((Type) => ({
    Name: field(written, 'DomainName'),
    Type,
    AliasTarget: { ...pick(route53, 'EvaluateTargetHealth'), ...target },
    ...pick(route53, 'Region', 'SetIdentifier'),
  }));
  const groupId = `RecordSetGroup${digestOf(zone)}`;
  const group = generator.output.declarations.get(groupId);
  const RecordSets = [...itemsOf(field(group?.body, 'Properties', 'RecordSets')), ...records];
  if (group) generator.amend(groupId, { RecordSets });
  else generator.add(groupId, 'AWS::Route53::RecordSetGroup', { ...pick(route53, zoneKey), RecordSets });
}
