import { expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { heldFor, planOf, READY, template } from './support.js';

const ERROR = { ErrorCode: 'AccessDeniedException', Message: 'Denied.' };
const Configuration = { FunctionName: 'f', Role: 'arn:aws:iam::123456789012:role/r', PackageType: 'Image' };
const Code = { ImageUri: '123456789012.dkr.ecr.eu-west-1.amazonaws.com/f:v1' };

it.each([
  [{ Tags: { Error: 'a tag like any other' } }, READY],
  [{ TagsError: ERROR }, heldFor('tags')],
  [{ Code: { Error: ERROR } }, { verdict: 'observe', reasons: [expect.stringContaining('code')] }],
  [{ Configuration: { ...Configuration, Environment: { Error: ERROR } } }, heldFor('environment')],
])("an error in place of a part of a function's reply is not its absence (%#)", async (part, expected) => {
  const replies = {
    'lambda get-function --function-name f': { Configuration, Code, ...part },
    'lambda get-function-event-invoke-config --function-name f': 'ResourceNotFoundException',
  };
  const files = template({ F: ['AWS::Lambda::Function', { ...Configuration, Code }] });
  const { entry } = await planOf(files, { discovered: discovered(replies), trustSource: true });
  expect(entry('F')).toMatchObject(expected);
});

it.each([true, false])("a bucket's list is unknown if the reply is cut short: %s", async (IsTruncated) => {
  const replies = {
    's3api list-buckets': { Buckets: [{ Name: 'b' }] },
    's3api list-bucket-metrics-configurations --bucket b': { IsTruncated, MetricsConfigurationList: [{ Id: 'first' }] },
  };
  const { object } = await planOf(template({ B: ['AWS::S3::Bucket', { BucketName: 'b' }] }), {
    discovered: discovered(replies),
  });
  expect(object('B').findings.some(({ fields }) => fields.includes('metrics'))).toBe(IsTruncated);
  expect(object('B').spec.metrics).toEqual(IsTruncated ? undefined : [{ id: 'first' }]);
});
