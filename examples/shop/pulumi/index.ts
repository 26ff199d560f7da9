import * as aws from '@pulumi/aws';
import * as pulumi from '@pulumi/pulumi';

class SiteBuckets extends pulumi.ComponentResource {
  constructor(name: string, args: { domain: string }) {
    super('shop:index:SiteBuckets', name);
    new aws.s3.Bucket(`${name}-content`, { bucket: args.domain }, { parent: this });
    new aws.s3.Bucket(`${name}-logs`, { bucket: `logs.${args.domain}` }, { parent: this });
  }
}

new SiteBuckets('storefront', { domain: 'shop.example.com' });
