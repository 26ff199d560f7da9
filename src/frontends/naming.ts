import type { Naming } from '../model/estate.js';

/** Pulumi's AWS provider is built on Terraform's, which is the one that completes a `name_prefix`. */
const UNIQUE_ID = /^[0-9a-f]{26}(\.fifo)?$/;
const AUTO_NAME = /^-?[0-9a-f]{7}(\.fifo)?$/;

export const TERRAFORM_NAMING: Naming = {
  unnamed: { prefix: 'terraform-', suffix: UNIQUE_ID },
  suffixAfterPrefix: UNIQUE_ID,
};

export function pulumiNaming(urnOrAddress: string): Naming {
  const logicalName = urnOrAddress.split('::').at(-1) ?? '';
  return { unnamed: { prefix: logicalName, suffix: AUTO_NAME }, suffixAfterPrefix: UNIQUE_ID };
}
