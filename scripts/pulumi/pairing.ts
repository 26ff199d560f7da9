import { fold, snakeCase } from '../../src/frontends/pulumi/bridge/names.js';
import type { SdkProperty, SdkResource } from './sdk.js';

type CtyType = string | [string, CtyType | Record<string, CtyType>];

export interface SchemaBlock {
  readonly attributes?: Record<string, { readonly type?: CtyType }>;
  readonly block_types?: Record<string, { readonly block: SchemaBlock }>;
}

/** An attribute or block of Terraform's schema. */
export interface TerraformField {
  readonly name: string;
  readonly isList: boolean;
  readonly fields: () => TerraformField[];
}

/** Pairs that neither name nor arguments settle. */
const TYPE_BY_CLASS = new Map([
  ['s3.BucketObjectv2', 'aws_s3_object'],
  ['lb.LoadBalancer', 'aws_lb'],
  ['elb.LoadBalancer', 'aws_elb'],
  ['elb.LoadBalancerCookieStickinessPolicy', 'aws_lb_cookie_stickiness_policy'],
  ['directconnect.LinkAggregationGroup', 'aws_dx_lag'],
  ['directconnect.HostedTransitVirtualInterfaceAcceptor', 'aws_dx_hosted_transit_virtual_interface_accepter'],
  ['ec2.NetworkInterfaceSecurityGroupAttachment', 'aws_network_interface_sg_attachment'],
  ['ec2.VpcEndpointServiceAllowedPrinciple', 'aws_vpc_endpoint_service_allowed_principal'],
  ['lambda.ResourcePolicy', 'aws_lambda_resource_policy'],
  ['opensearchingest.ResourcePolicy', 'aws_osis_resource_policy'],
]);

/** Arguments that Pulumi renamed outright, as `type.pulumiName`. */
const RENAMED = new Map([
  ['aws_lambda_function.name', 'function_name'],
  ['aws_lambda_function.code', 'filename'],
  ['aws_lambda_layer_version.code', 'filename'],
  ['aws_s3_bucket_website_configuration.routingRules', 'routing_rule'],
  ['aws_s3_bucket_website_configuration.routingRuleDetails', 'routing_rules'],
]);

export function fieldsOf(block: SchemaBlock): TerraformField[] {
  const attributes = Object.entries(block.attributes ?? {}).map(([name, { type }]) => fieldOfType(name, type));
  const blocks = Object.entries(block.block_types ?? {}).map(([name, nested]) => ({
    name,
    isList: true,
    fields: () => fieldsOf(nested.block),
  }));
  return [...attributes, ...blocks];
}

function fieldOfType(name: string, type: CtyType | undefined): TerraformField {
  const isList = Array.isArray(type) && (type[0] === 'list' || type[0] === 'set');
  const item = isList ? type[1] : type;
  const members = Array.isArray(item) && item[0] === 'object' ? Object.entries(item[1]) : [];
  return { name, isList, fields: () => members.map(([key, member]) => fieldOfType(key, member as CtyType)) };
}

/** The name itself, then what it may be the plural of. */
export function singularsOf(name: string): string[] {
  const endings: [RegExp, string][] = [
    [/ies$/, 'y'],
    [/(ss|x|ch|sh|us|lias)es$/, '$1'],
    [/s$/, ''],
    [/es$/, ''],
    [/ices$/, 'ex'],
    [/a$/, 'on'],
    [/a$/, 'um'],
  ];
  return [name, ...endings.filter(([ending]) => ending.test(name)).map(([ending, to]) => name.replace(ending, to))];
}

export function pairField(
  type: string,
  property: SdkProperty,
  fields: readonly TerraformField[],
): TerraformField | undefined {
  const renamed = RENAMED.get(`${type}.${property.name}`);
  // An argument that also takes a whole resource loses its suffix: `function`, `topic`, `restApi`.
  const suffixed = ['', 'Name', 'Id', 'Arn'].map((suffix) => property.name + suffix);
  const usual = property.isArray ? singularsOf(property.name) : suffixed;
  const names = renamed ? [renamed] : usual;
  return names.map((name) => fields.find((field) => fold(field.name) === fold(name))).find(Boolean);
}

/** The package does not name Terraform's types, so a class is paired by its name, and then by its arguments. */
export function pairType(resource: SdkResource, schemas: ReadonlyMap<string, TerraformField[]>): string | undefined {
  const module = resource.module === 'alb' ? 'lb' : resource.module;
  const declared = TYPE_BY_CLASS.get(`${module}.${resource.className}`);
  if (declared) return declared;

  const className = fold(module === 's3' ? resource.className.replace(/V2$/, '') : resource.className);
  const scored: [score: number, type: string][] = [];
  for (const [type, fields] of schemas) {
    const name = fold(type);
    if (name === `aws${module}${className}`) return type;
    const endsAlike = name.endsWith(className);
    if (!endsAlike && !name.includes(className) && !name.includes(module)) continue;
    const shared = likeness(type, resource.properties, fields);
    if (shared < (endsAlike ? 0.6 : 0.85)) continue;
    // Among look-alikes, the type whose name says least else is meant.
    const rest = name.replace(className, '').replace(module, '');
    scored.push([shared + (endsAlike ? 0.1 : 0) - rest.length / 100, type]);
  }
  return scored.sort(([a], [b]) => b - a)[0]?.[1];
}

export function conventionalType({ module, className }: SdkResource): string {
  return `aws_${module}_${snakeCase(className)}`;
}

function likeness(type: string, properties: readonly SdkProperty[], fields: readonly TerraformField[]): number {
  const expected = fields.filter(({ name }) => !['id', 'timeouts', 'region'].includes(name));
  const given = properties.filter(({ name }) => !['timeouts', 'region'].includes(name));
  const shared = given.filter((property) => pairField(type, property, expected)).length;
  return shared / (expected.length + given.length - shared);
}
