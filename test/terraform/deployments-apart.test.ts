import { describe, expect, it } from 'vitest';
import { loadTerraform } from '../../src/frontends/terraform/index.js';
import { deploy } from '../support/deployments.js';
import { plain, read } from './support.js';

const [PROD, STAGING] = ['111111111111', '222222222222'];

describe('a child that takes the name of a role in another account', () => {
  const ADMIN = 'arn:aws:iam::aws:policy/AdministratorAccess';
  const role = (label, more = '') =>
    `resource "aws_iam_role" "${label}" {\nname = "deploy"\nassume_role_policy = "{}"\n${more}\n}\n`;
  const attachment = (name, more = '') =>
    `resource "aws_iam_role_policy_attachment" "admin" {\nrole = ${name}\npolicy_arn = "${ADMIN}"\n${more}\n}\n`;
  const summary = ({ objects }) =>
    objects.map(({ resource, spec, verdict }) => [resource.name, spec.policies, verdict]);
  const across = async (account, more) => {
    const files = {
      'iam/main.tf': `${role('lender')}output "name" { value = aws_iam_role.lender.name }`,
      'app/main.tf': `data "terraform_remote_state" "iam" {\nbackend = "local"\nconfig = { path = "../iam/terraform.tfstate" }\n}
        ${attachment('data.terraform_remote_state.iam.outputs.name')}${more}`,
    };
    const deployments = [
      { id: 'app', root: 'app', account, region: 'eu-west-1' },
      { id: 'iam', root: 'iam', account: PROD, region: 'us-east-1' },
    ];
    return summary(await deploy(loadTerraform, files, deployments));
  };

  it('belongs to the namesake in its own account', async () => {
    expect(await across(STAGING, role('own'))).toEqual([
      ['own', [ADMIN], expect.any(String)],
      ['lender', undefined, expect.any(String)],
    ]);
  });

  it('is given to no role if there is no namesake, and holds the role back', async () => {
    expect(await across(STAGING, '')).toEqual([['lender', undefined, 'observe']]);
  });

  it('belongs to the role if only the regions differ', async () => {
    expect(await across(PROD, '')).toEqual([['lender', [ADMIN], 'ready']]);
  });

  it('belongs to the namesake within one root too', async () => {
    const other = 'provider = aws.other';
    const code = `provider "aws" {\nalias = "other"\nallowed_account_ids = ["${STAGING}"]\n}
      ${role('lender')}${role('own', other)}${attachment('aws_iam_role.lender.name', other)}`;
    const estate = await deploy(loadTerraform, { 'main.tf': code }, [{ id: '.', root: '.', region: 'eu-west-1' }]);
    expect(summary(estate).flatMap(([name, policies]) => (policies ? name : []))).toEqual(['own']);
  });
});

describe("a unit's dependency", () => {
  const FILES = {
    'net/terragrunt.hcl': '',
    'net/main.tf': 'resource "aws_vpc" "main" {}\noutput "vpc" { value = aws_vpc.main.id }',
    'app/terragrunt.hcl': 'dependency "net" { config_path = "../net" }\ninputs = { vpc = dependency.net.outputs.vpc }',
    'app/main.tf': 'variable "vpc" {}\nresource "aws_subnet" "a" { vpc_id = var.vpc }',
  };
  const [prod, test] = [{ workspace: 'prod' }, { workspace: 'test' }];
  const stage = (STAGE) => ({ env: { STAGE } });

  it.each([
    ['the same workspace', prod, [test, prod], 1],
    ['the same env', stage('prod'), [stage('prod'), stage('test')], 0],
    ['the one deployment that serves all', prod, [{}], 0],
    ['no other workspace', prod, [test], undefined],
    ['no other env', stage('prod'), [stage('test')], undefined],
    ['none that is merely left over', prod, [{}, test], undefined],
    ['neither of two alike', prod, [prod, prod], undefined],
  ])('is read from %s', async (_, reader, producers, index) => {
    const nets = producers.map((each, at) => ({ id: `net-${at}`, root: 'net', ...each }));
    const estate = await deploy(loadTerraform, FILES, [{ id: 'app', root: 'app', ...reader }, ...nets]);
    expect([estate.value('app::aws_subnet.a', 'vpc_id').refersTo?.resource, estate.diagnostics]).toMatchObject(
      index === undefined ? [undefined, [{ code: 'ambiguous-dependency' }]] : [`net-${index}::aws_vpc.main`, []],
    );
  });
});

it("gives the folder's selected workspace to no named deployment", async () => {
  const files = {
    'app/main.tf': 'resource "aws_sqs_queue" "q" { name = terraform.workspace }\noutput "o" { value = 1 }',
    'app/.terraform/environment': 'staging',
    'reader/main.tf': `data "terraform_remote_state" "app" {
        backend   = "local"
        workspace = "staging"
        config    = { workspace_dir = "../app/terraform.tfstate.d" }
      }
      resource "aws_sqs_queue" "q" { delay_seconds = data.terraform_remote_state.app.outputs.o }`,
  };
  const estate = await deploy(loadTerraform, files, [
    { id: 'prod', root: 'app' },
    { id: 'reader', root: 'reader' },
  ]);
  expect(plain(estate.value('prod::aws_sqs_queue.q', 'name'))).toBe('?environment');
  expect(plain(estate.value('reader::aws_sqs_queue.q', 'delay_seconds'))).toBe('?lookup');
});

it('prints no credentials of a source that lacks its scheme', async () => {
  const estate = await read({ 'terragrunt.hcl': 'terraform { source = "oauth2:hunter2@git.example.com/m.git//q" }' });
  expect(estate.codes).toEqual(['source-not-downloaded']);
  expect(JSON.stringify([estate.diagnostics, estate.deployments])).not.toContain('hunter2');
});

describe('backendConfig', () => {
  const bucketRead = async (inCode, deployments) => {
    const files = {
      'net/main.tf': `terraform {\nbackend "s3" {\nkey = "net"\n${inCode}\n}\n}
        resource "aws_vpc" "main" {}\noutput "vpc" { value = aws_vpc.main.id }`,
      'net/prod.tfbackend': 'bucket = "prod"',
      'net/test.tfbackend': 'bucket = "test"',
      'app/main.tf': `data "terraform_remote_state" "net" {\nbackend = "s3"\nconfig = { bucket = "prod", key = "net" }\n}
        resource "aws_subnet" "a" { vpc_id = data.terraform_remote_state.net.outputs.vpc }`,
    };
    const nets = deployments.map((id) => ({ id, root: 'net', backendConfig: [`net/${id}.tfbackend`] }));
    const estate = await deploy(loadTerraform, files, [{ id: 'app', root: 'app' }, ...nets]);
    return estate.value('app::aws_subnet.a', 'vpc_id').refersTo?.resource;
  };

  it('completes a partial backend', async () => {
    expect(await bucketRead('', ['test', 'prod'])).toBe('prod::aws_vpc.main');
  });

  it.each(['test', 'missing'])("overrides the code's bucket, so %s does not answer for prod", async (id) => {
    expect(await bucketRead('bucket = "prod"', [id])).toBeUndefined();
  });
});

it.each([
  ['terragrunt.hcl', 'inputs = {', 'Correct it; `terragrunt render` says more.'],
  ['Terragrunt.hcl', 'inputs = {}', 'Rename it to terragrunt.hcl.'],
])('gives the remedy for a %s that is not read', async (name, text, remedy) => {
  expect((await read({ [name]: text, 'main.tf': '' })).diagnostics).toMatchObject([{ remedy, at: { file: name } }]);
});
