import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readDeployments } from '../../src/deployments/index.js';
import { loadTerraform } from '../../src/frontends/terraform/index.js';
import { frontendInput, project } from '../support/project.js';
import { plain } from '../terraform/support.js';
import { resetMoto, run } from './support/index.js';

const ROOT = `
locals {
  account = read_terragrunt_config(find_in_parent_folders("account.hcl")).locals
  extra   = read_terragrunt_config(find_in_parent_folders("absent.hcl", "absent.hcl"), { locals = { team = "none" } })
}
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "\${get_repo_root()}/states/\${replace(path_relative_to_include(), "/", "_")}.tfstate" }
}
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-HCL
    provider "aws" {
      region = "\${local.account.region}"
      assume_role { role_arn = "arn:aws:iam::\${local.account.id}:role/deploy" }
    }
  HCL
}
terraform {
  extra_arguments "files" {
    commands           = get_terraform_commands_that_need_vars()
    arguments          = ["-var", "flagged=by-flag"]
    optional_var_files = ["\${get_terragrunt_dir()}/extra.tfvars", "\${get_terragrunt_dir()}/absent.tfvars"]
  }
}
inputs = {
  name     = "\${local.account.name}-\${basename(get_terragrunt_dir())}"
  flagged  = "by-input"
  layered  = "by-input"
  settings = { zones = ["a"], team = local.extra.locals.team, nested = { kept = 1, replaced = 1 } }
  paths    = [path_relative_to_include(), path_relative_from_include(), get_path_from_repo_root(), get_path_to_repo_root()]
  note     = "\${trimspace(file("note.txt"))} \${get_env("RELEASE")} \${get_env("NOT_SET", "fallback")}"
}`;

const VARIABLES = {
  name: 'type = string',
  flagged: 'type = string',
  layered: 'type = string',
  note: 'type = string',
  settings: 'type = any',
  paths: 'type = list(string)',
  untyped: 'default = "default"',
  size: 'default = "default"',
  emptied: 'default = "default"',
  encoded: 'type = map(number)\ndefault = {}',
  upstream: 'type = string\ndefault = ""',
  topics: 'type = set(string)\ndefault = ["one"]',
};

/** Its `terraform_data` records what each variable was. */
const MODULE = `
${Object.entries(VARIABLES)
  .map(([name, body]) => `variable "${name}" {\n${body}\n}`)
  .join('\n')}
resource "terraform_data" "seen" {
  input = { ${Object.keys(VARIABLES).map((name) => `${name} = var.${name}`)} }
}
module "topic" {
  source   = "../topic"
  for_each = var.topics
  name     = "\${var.name}-\${each.key}"
}
output "names" { value = [for topic in module.topic : topic.name] }
output "arn" { value = values(module.topic)[0].arn }`;

const INCLUDE = 'include "root" {\npath = find_in_parent_folders("root.hcl")\n}';
const LOCAL = 'terraform { source = "${get_repo_root()}/modules//service" }';

const TREE = {
  'modules/service/main.tf': MODULE,
  'modules/topic/main.tf': `
    variable "name" {}
    resource "aws_sns_topic" "this" { name = var.name }
    output "name" { value = var.name }
    output "arn" { value = aws_sns_topic.this.arn }`,
  'live/root.hcl': ROOT,
  'live/note.txt': 'beside the root\n',
  'live/shared.hcl': 'locals { size = 3 }\ninputs = { untyped = ["x", 1], layered = "by-second-include" }',
  'live/prod/account.hcl': 'locals {\nname = "prod"\nid = "111111111111"\nregion = "eu-west-1"\n}',
  'live/test/account.hcl': 'locals {\nname = "test"\nid = "222222222222"\nregion = "us-east-2"\n}',
  'live/prod/base/terragrunt.hcl': `${INCLUDE}\n${LOCAL}
    inputs = { topics = ["in", "out"], settings = { only = true }, emptied = null, encoded = jsonencode({ a = 1 }) }`,
  'live/prod/base/note.txt': 'beside the unit\n',
  'live/prod/base/terraform.tfvars': 'layered = "by-tfvars"',
  'live/prod/base/own.tf': 'resource "terraform_data" "own" { input = file("note.txt") }',
  'live/prod/app/extra.tfvars': 'flagged = "by-var-file"',
  'live/prod/app/terragrunt.hcl': `
    include "root" {
      path           = find_in_parent_folders("root.hcl")
      merge_strategy = "deep"
    }
    include "shared" {
      path   = "../../shared.hcl"
      expose = true
    }
    ${LOCAL}
    dependency "base" {
      config_path  = "../base"
      mock_outputs = { arn = "mock", names = ["mock"] }
    }
    inputs = {
      topics   = dependency.base.outputs.names
      upstream = dependency.base.outputs.arn
      size     = include.shared.locals.size
      settings = { zones = ["b"], nested = { replaced = 2 } }
    }`,
  'live/test/fetched/terragrunt.hcl': `${INCLUDE}
    terraform { source = "git::file://\${get_repo_root()}//modules/service?ref=v1&depth=1" }
    dependency "app" { config_path = "../../prod/app" }
    inputs = merge(jsondecode(read_tfvars_file("given.tfvars")), { upstream = dependency.app.outputs.arn })`,
  'live/test/fetched/given.tfvars': 'size = 7',
  'catalog/worker/terragrunt.hcl': `${INCLUDE}\n${LOCAL}\ninputs = { topics = values.topics }`,
  'live/test/terragrunt.stack.hcl': `
    locals { topics = ["jobs"] }
    unit "worker" {
      source = "../../catalog/worker"
      path   = "worker"
      values = { topics = local.topics }
    }`,
};
const UNITS = ['live/prod/app', 'live/prod/base', 'live/test/.terragrunt-stack/worker', 'live/test/fetched'];
const ENV = { RELEASE: 'r7' };

async function succeed(program: string, args: string, cwd: string): Promise<void> {
  const { status, stderr } = await run(program, args.split(' '), { cwd, env: ENV });
  expect(status, stderr).toBe(0);
}

/** Each instance's attributes in the state that real Terragrunt left, by address. */
function deployed(folder: string, unit: string): Map<string, Record<string, unknown>> {
  const file = path.join(folder, 'states', `${unit.replace('live/', '').replaceAll('/', '_')}.tfstate`);
  const { resources } = JSON.parse(readFileSync(file, 'utf8'));
  return new Map(
    resources.map(({ module, type, name, instances }) => [
      [module, type, name].filter(Boolean).join('.'),
      instances[0].attributes,
    ]),
  );
}

test("a tree's addresses, inputs and accounts are those of real Terragrunt", { timeout: 900_000 }, async () => {
  await resetMoto();
  const folder = project(TREE);
  const commit = '-c user.name=lab -c user.email=lab@localhost commit -qm first';
  for (const args of ['init -q', 'add modules', commit, 'tag v1']) await succeed('git', args, folder);
  await succeed('terragrunt', 'run --all --parallelism 2 apply', path.join(folder, 'live'));
  const real = new Map(UNITS.map((unit) => [unit, deployed(folder, unit)]));
  const read = () => readDeployments([loadTerraform], frontendInput(folder, { settings: { env: ENV } }));

  async function compare(upstreamOf: (actual: string) => string): Promise<void> {
    const { deployments, resources, diagnostics } = await read();
    expect(diagnostics).toEqual([]);
    expect(deployments.map(({ id }) => id)).toEqual(UNITS);
    for (const [unit, instances] of real) {
      const ours = resources.filter(({ deployment }) => deployment === unit);
      expect(ours.map(({ address }) => address).sort(), unit).toEqual([...instances.keys()].sort());
      for (const { address, type, attributes, environment } of ours) {
        const { input, arn } = instances.get(address);
        const declared = plain(attributes);
        if (type === 'aws_sns_topic') {
          expect(`arn:aws:sns:${plain(environment.region)}:${plain(environment.account)}:${declared.name}`).toBe(arn);
        } else {
          const { upstream } = input.value;
          expect(declared.input, unit).toEqual(
            upstream ? { ...input.value, upstream: upstreamOf(upstream) } : input.value,
          );
        }
      }
    }
  }

  expect((await read()).deployments.map(({ stateFiles }) => stateFiles.length)).toEqual([1, 1, 1, 1]);
  await compare((arn) => arn);

  // From the code alone, only what AWS decides is unknown.
  rmSync(path.join(folder, 'states'), { recursive: true });
  await compare(() => '?computed');
});
