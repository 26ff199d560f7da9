import { expect, it } from 'vitest';
import { loadPulumi } from '../../src/frontends/pulumi/index.js';
import { deploy } from '../support/deployments.js';
import { exportedSecret, python, read, shown, stackExport, typescript } from './support.js';

/** A project in the folder of its name, with the stack `prod`. */
function inFolder(name, files, folder = name) {
  const all = { ...files, 'Pulumi.yaml': files['Pulumi.yaml'].replace('shop', name), 'Pulumi.prod.yaml': 'config: {}' };
  return Object.fromEntries(Object.entries(all).map(([file, text]) => [`${folder}/${file}`, text]));
}

const TS_NETWORK = typescript(`
const vpc = new aws.ec2.Vpc("main", { cidrBlock: "10.0.0.0/16" });
export const vpcId = vpc.id;
export const zones = ["a", "b"];
export const token = pulumi.secret("hunter2");`);
const PY_NETWORK = python(`
vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
pulumi.export("vpcId", vpc.id)
pulumi.export("zones", ["a", "b"])
pulumi.export("token", pulumi.Output.secret("hunter2"))`);

const TS_APP = typescript(`
const net = new pulumi.StackReference(\`\${pulumi.getOrganization()}/net/\${pulumi.getStack()}\`);
new aws.sqs.Queue("app", { tags: {
  vpc: net.requireOutput("vpcId"), zone: net.getOutput("zones").apply((all) => all[1]),
  token: net.getOutput("token"), other: net.getOutput("other") ?? "none" } });`);
const PY_APP = python(`
net = pulumi.StackReference("network", stack_name="acme/net/prod")
aws.sqs.Queue("app", tags={
  "vpc": net.require_output("vpcId"), "zone": net.outputs["zones"][1],
  "token": net.get_output("token"), "other": net.get_output("other") or "none"})`);

const tagsOf = ({ resources }, name = 'app') =>
  resources.find((one) => one.name === name).attributes.entries.get('tags');

it.each([
  ['TypeScript', TS_APP, PY_NETWORK],
  ['Python', PY_APP, TS_NETWORK],
])('%s reads the outputs of a scanned stack, with references and secrecy', async (_, app, network) => {
  const estate = await read({ ...inFolder('app', app), ...inFolder('net', network) });
  expect(shown(tagsOf(estate))).toEqual({ vpc: '->id', zone: 'b', token: '***', other: 'none' });
  expect(tagsOf(estate).entries.get('vpc').refersTo.resource).toBe(
    estate.resources.find(({ name }) => name === 'main').id,
  );
  expect(estate.resources).toHaveLength(2);
});

it('takes what a main function returns, and does not trust an output that may not be exported', async () => {
  const network = typescript('export = async () => ({ zones: ["a", "b"], ...(process.env.X ? { other: "x" } : {}) });');
  const estate = await read({ ...inFolder('app', PY_APP), ...inFolder('net', network) });
  expect(shown(tagsOf(estate))).toMatchObject({ other: '?' });
  const conditional = python(
    'import os\npulumi.export("zones", ["a", "b"])\nif os.environ["X"]: pulumi.export("other", "x")',
  );
  expect(shown(tagsOf(await read({ ...inFolder('app', PY_APP), ...inFolder('net', conditional) })))).toMatchObject({
    zone: 'b',
    other: '?',
  });
});

it.each(['dev', 'rival/net/prod'])('does not take the stack %s for it', async (stack) => {
  const estate = await deploy(loadPulumi, { ...inFolder('app', PY_APP), ...inFolder('net', TS_NETWORK) }, [
    { id: 'app', root: 'app/Pulumi.yaml' },
    { id: 'net', root: 'net/Pulumi.yaml', stack },
  ]);
  expect(tagsOf(estate).entries.get('vpc').why.message).toBe('no scanned deployment is the stack net/prod');
});

it('reports two deployments that are the same stack', async () => {
  const estate = await read({
    ...inFolder('app', PY_APP),
    ...inFolder('net', TS_NETWORK),
    ...inFolder('net', TS_NETWORK, 'copy'),
  });
  expect(shown(tagsOf(estate))).toEqual({ vpc: '?', zone: '?', token: '?', other: '?' });
  expect(estate.diagnostics.map(({ code }) => code)).toEqual(['ambiguous-outputs']);
});

it('ends a circle of references', async () => {
  const side = (own, other) =>
    inFolder(
      own,
      typescript(`export const name = "${own}";
new aws.sqs.Queue("${own}", { tags: { other: new pulumi.StackReference("acme/${other}/prod").getOutput("name") } });`),
    );
  const estate = await read({ ...side('a', 'b'), ...side('b', 'a') });
  expect([shown(tagsOf(estate, 'a')), shown(tagsOf(estate, 'b'))]).toEqual([{ other: 'b' }, { other: '?' }]);
  expect(estate.diagnostics.map(({ code }) => code)).toEqual(['output-cycle']);
});

const RECORDED = { vpcId: 'vpc-1', zones: ['c', 'd'], token: exportedSecret({ plaintext: '"hunter1"' }), other: 'old' };

it.each([
  ['producer', 'net', { type: 'pulumi:pulumi:Stack', name: 'net-prod', custom: false, outputs: RECORDED }],
  [
    'reader',
    'app',
    { type: 'pulumi:pulumi:StackReference', name: 'network', external: true, outputs: { outputs: RECORDED } },
  ],
])("prefers what the %s's export recorded", async (_, owner, entry) => {
  const exported = JSON.stringify(stackExport([entry])).replaceAll('::shop::', `::${owner}::`);
  const files = { ...inFolder('app', PY_APP), ...inFolder('net', TS_NETWORK), 'export.json': exported };
  const estate = await read(files, { stateFiles: ['export.json'] });
  expect(shown(tagsOf(estate))).toEqual({ vpc: 'vpc-1', zone: 'd', token: '***', other: 'old' });
});
