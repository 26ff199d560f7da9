import { expect, it } from 'vitest';
import { expectDialectsToAgree } from './deployed.js';
import { planOf } from './support.js';

it('maps both dialects alike', async () => {
  const { terraform } = await expectDialectsToAgree('acm', { 'aws_acm_certificate.site': 'Site' });
  expect(terraform.object('aws_acm_certificate.site').spec).toEqual({
    domainName: 'example.com',
    subjectAlternativeNames: ['www.example.com'],
  });
});

it('never writes an imported certificate or its key', async () => {
  const main = 'resource "aws_acm_certificate" "own" {\n private_key = "hunter2"\n certificate_body = "body"\n}';
  const { object, unrecognised } = await planOf({ 'main.tf': main });
  expect([object('aws_acm_certificate.own').spec, unrecognised]).toEqual([{}, []]);
});
