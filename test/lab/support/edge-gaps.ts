import { type HttpReply, type Patch, replacing } from './patch.js';

/** The patches for CloudFront and Route 53. */
export function edgePatches(): Record<string, Patch> {
  const inXmlSpelling: Patch = async (_, forward) => withoutPythonValues(await forward());
  return {
    // moto's ARNs lack the empty region, and it keeps the tags under those.
    'cloudfront:*': async ({ path }, forward) => {
      const motoPath = path.replace(/(?<=cloudfront%3A)%3A/i, '');
      const reply = withoutPythonValues(await forward(undefined, { path: motoPath }));
      return replacing(reply, /:cloudfront:(?=\d)/g, '$&:');
    },
    // moto has no VPC origins, and a run by tag lists them.
    'cloudfront:ListVpcOrigins': async () => ({
      status: 200,
      headers: { 'content-type': 'text/xml' },
      body: Buffer.from('<VpcOriginList><IsTruncated>false</IsTruncated><Quantity>0</Quantity></VpcOriginList>'),
    }),
    'route53:GetHealthCheck': inXmlSpelling,
    'route53:ListHealthChecks': inXmlSpelling,
  };
}

/** moto prints `None` for what is unset, and `True`, which the Go SDK reads as true and the AWS CLI as false. */
function withoutPythonValues(reply: HttpReply): HttpReply {
  const xml = replacing(reply, /<(\w+)>None<\/\1>/g, '');
  return replacing(replacing(xml, />True</g, '>true<'), />False</g, '>false<');
}
