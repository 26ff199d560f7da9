import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compile } from '../../src/compile.js';
import { WHERE } from '../kinds/support.js';
import { project } from '../support/project.js';

const PROJECT = 'name: app\nruntime: nodejs';
const PROGRAM = `import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
new aws.ecr.Repository("app", { name: "app-" + (new pulumi.Config().get("env") ?? "dev") });`;
const stackFile = (env) => ({ [`Pulumi.${env}.yaml`]: `config: { "app:env": ${env} }` });

const TERRAFORM = {
  'main.tf': `provider "aws" { region = "eu-west-1" }
    variable "env" { default = "dev" }
    resource "aws_ecr_repository" "app" { name = "app-\${var.env}" }`,
};
const tfvars = (env) => ({ 'terraform.tfvars': `env = "${env}"` });

/** Links each shared file into prod/ and stage/, and gives the names of the repositories. */
async function namesWith(shared, own, more = {}) {
  const within = (folder, files) => Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]);
  const files = [within('shared', shared), within('prod', own('prod')), within('stage', own('stage'))];
  const directory = project({ ...Object.fromEntries(files.flat()), ...more });
  for (const env of ['prod', 'stage']) {
    for (const name of Object.keys(shared)) symlinkSync(`../shared/${name}`, path.join(directory, env, name));
  }
  const { plan } = await compile({ directory, flat: true, ...WHERE });
  return plan.objects.map(({ spec }) => spec.name).sort();
}

test.each([
  ['Terraform', { ...TERRAFORM, 'common.auto.tfvars': '' }, tfvars],
  [
    'SAM',
    {
      'template.yaml': `Parameters: { Env: { Type: String, Default: dev } }
Resources: { App: { Type: AWS::ECR::Repository, Properties: { RepositoryName: !Sub "app-\${Env}" } } }`,
    },
    (env) => ({ 'samconfig.toml': `[default.deploy.parameters]\nparameter_overrides = "Env=${env}"` }),
  ],
  ['a Pulumi program', { 'index.ts': PROGRAM }, (env) => ({ 'Pulumi.yaml': PROJECT, ...stackFile(env) })],
  ['a Pulumi project', { 'index.ts': PROGRAM, 'Pulumi.yaml': PROJECT }, stackFile],
])('a folder that only lends %s to others is not deployed', async (_, shared, own) => {
  expect(await namesWith(shared, own)).toEqual(['app-prod', 'app-stage']);
});

test.each([
  ['variables of its own', { 'shared/terraform.tfvars': '' }],
  ['an entry in ack-adopt.yaml', { 'ack-adopt.yaml': 'roots: { shared: {} }' }],
])('it is, if it has %s', async (_, more) => {
  expect(await namesWith(TERRAFORM, tfvars, more)).toEqual(['app-dev', 'app-prod', 'app-stage']);
});
