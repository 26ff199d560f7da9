import { expect, test } from 'vitest';
import cases from './fixtures/cpython.json' with { type: 'json' };
import { codes, python, read, resultOf } from './support.js';

// Each result was recorded by running the code in CPython.
test.each(cases)('gives what CPython gives: $code', async ({ code, result }) => {
  expect(await resultOf(python, code)).toEqual(result);
});

test.each([
  'from pulumi_aws import s3\ns3.Bucket("b")',
  'from pulumi_aws.s3 import BucketV2 as B\nB(resource_name="b")',
  'import pulumi_aws.s3\npulumi_aws.s3.Bucket("b", pulumi_aws.s3.BucketArgs())',
  'from pulumi_aws.s3 import *\nBucket("b", opts=pulumi.ResourceOptions(protect=True))',
])('finds the bucket in %s', async (code) => {
  const { resources } = await read(python(code));
  expect(resources.map(({ type, name, attributes }) => [type, name, attributes.entries.size])).toEqual([
    ['aws_s3_bucket', 'b', 0],
  ]);
});

test('follows packages and relative imports', async () => {
  const files = {
    'infra/__init__.py': 'from .names import *',
    'infra/names.py': 'PREFIX = "p"',
    'infra/net/vpc.py': 'from ..names import PREFIX\ndef name(n):\n  return PREFIX + n',
    'policy.json': '{"a": 1}',
  };
  const code = `import infra.net.vpc
from infra.net import vpc
with open("policy.json") as f:
  result = [infra.PREFIX, vpc.name("x"), infra.net.vpc.name("y"), json.load(f)]`;
  expect(await resultOf(python, code, files)).toEqual(['p', 'px', 'py', { a: 1 }]);
});

test('reads a file with a byte order mark, CRLF and tabs', async () => {
  const code = '\ufeffimport pulumi_aws as aws\r\nif True:\r\n\taws.sqs.Queue("é", name="""a\r\nb""")\r\n';
  const estate = await read({ ...python(''), '__main__.py': Buffer.from(code, 'utf16le') });
  expect(codes(estate)).toEqual([]);
  expect(estate.resources[0]).toMatchObject({ name: 'é', at: { line: 3 } });
  expect(estate.resources[0].attributes.entries.get('name').value).toBe('a\nb');
});
