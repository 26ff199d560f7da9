import { type Forward, type Patch, replacing } from './patch.js';

const DEFAULT_SUBNET_DNS =
  '<enableDns64>false</enableDns64><privateDnsNameOptionsOnLaunch><hostnameType>ip-name</hostnameType>' +
  '<enableResourceNameDnsARecord>false</enableResourceNameDnsARecord>' +
  '<enableResourceNameDnsAAAARecord>false</enableResourceNameDnsAAAARecord></privateDnsNameOptionsOnLaunch>';

const TAG_SET = /<tagSet\s*\/>|<tagSet>.*?<\/tagSet>/s;

export function ec2Patches(): Record<string, Patch> {
  return {
    'ec2:DescribeSubnets': async (_, forward) =>
      replacing(await forward(), /<\/mapPublicIpOnLaunch>/g, `$&${DEFAULT_SUBNET_DNS}`),

    // moto describes a template with the tags that it was created with.
    'ec2:DescribeLaunchTemplates': async (_, forward) => {
      const reply = await forward();
      const templates = reply.body.toString().split(/(?=<launchTemplateId>)/);
      const retagged = await Promise.all(templates.map((xml) => withCurrentTags(xml, forward)));
      return { ...reply, body: Buffer.from(retagged.join('')) };
    },
  };
}

async function withCurrentTags(template: string, forward: Forward): Promise<string> {
  const id = /^<launchTemplateId>([^<]+)/.exec(template)?.[1];
  if (!id) return template;
  const query = `Action=DescribeTags&Version=2016-11-15&Filter.1.Name=resource-id&Filter.1.Value.1=${id}`;
  const { body } = await forward(Buffer.from(query));
  return template.replace(TAG_SET, () => TAG_SET.exec(body.toString())?.[0] ?? '');
}
