import type { HttpReply, Patch } from './patch.js';

/** The patches for CloudFront and Route 53. */
export function edgePatches(): Record<string, Patch> {
  const inXmlSpelling: Patch = async (_, forward) => withoutPythonValues(await forward());
  return {
    // moto's ARNs lack the empty region, and it keeps the tags under those.
    'cloudfront:*': async ({ path }, forward) => {
      const motoPath = path.replace(/(?<=cloudfront%3A)%3A/i, '');
      const reply = withoutPythonValues(await forward(undefined, { path: motoPath }));
      return { ...reply, body: Buffer.from(reply.body.toString().replace(/:cloudfront:(?=\d)/g, '$&:')) };
    },
    'route53:GetHealthCheck': inXmlSpelling,
    'route53:ListHealthChecks': inXmlSpelling,
  };
}

/** moto prints `None` for what is unset, and `True`, which the Go SDK reads as true and the AWS CLI as false. */
function withoutPythonValues(reply: HttpReply): HttpReply {
  const xml = reply.body
    .toString()
    .replace(/<(\w+)>None<\/\1>/g, '')
    .replace(/>(True|False)</g, (flag) => flag.toLowerCase());
  return { ...reply, body: Buffer.from(xml) };
}
