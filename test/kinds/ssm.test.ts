import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, twinPlans } from './support.js';

const parameter = (body) => ({ 'main.tf': `resource "aws_ssm_parameter" "p" {\n name = "p"\n ${body}\n}` });

describe('Parameter', () => {
  it('is the same in both dialects', async () => {
    const { specs } = await twinPlans('ssm');
    const [spec, twin] = specs('aws_ssm_parameter.host', 'Host');
    expect(twin).toEqual(spec);
    expect(spec).toMatchObject({ type: 'String', dataType: 'text', value: 'shop.example.com' });
    expect(specs('aws_ssm_parameter.zones', 'Zones').map(({ value }) => value)).toEqual(['a,b', 'a,b']);
  });

  it('writes a plain value although state marks it sensitive', async () => {
    const { object } = await planOf(fixture('ssm', 'state'));
    expect(object('aws_ssm_parameter.host')).toMatchObject({ verdict: 'ready', spec: { value: 'shop.example.com' } });
  });

  it('keeps back a value that the source marks', async () => {
    const files = fixture('ssm', 'state');
    const main = files['main.tf'].replace('"shop.example.com"', 'sensitive($&)');
    const { verdict, spec, facts } = (await planOf({ ...files, 'main.tf': main })).object('aws_ssm_parameter.host');
    expect([verdict, spec.value]).toEqual(['needs-discovery', undefined]);
    expect([...facts.values()]).not.toContain('shop.example.com');
  });

  it.each([
    ['a SecureString', 'type = "SecureString"\n value = "hunter2"'],
    ['a value that others change', 'type = "String"\n value = "x"\n lifecycle { ignore_changes = [value] }'],
  ])('skips %s', async (_, body) => {
    expect((await planOf(parameter(body))).entry('aws_ssm_parameter.p').verdict).toBe('skipped');
  });

  it('keeps back the value while the type may be SecureString', async () => {
    const withOpenType = (value) => ({ ...parameter(`type = var.type\n ${value}`), 'type.tf': 'variable "type" {}' });
    const unsure = (await planOf(withOpenType('value = "hunter2"'))).object('aws_ssm_parameter.p');
    expect([unsure.verdict, unsure.spec.value]).toEqual(['needs-discovery', undefined]);
    const plain = (await planOf(withOpenType('insecure_value = "x"'))).object('aws_ssm_parameter.p');
    expect(plain.spec.value).toBe('x');
  });

  it('skips one that has become a SecureString in AWS', async () => {
    const Parameters = [{ Name: 'p', Type: 'SecureString' }];
    const replies = { 'ssm describe-parameters --parameter-filters Key=Name,Values=p': { Parameters } };
    const { entry } = await planOf(parameter('type = "String"\n value = "x"'), { discovered: discovered(replies) });
    expect(entry('aws_ssm_parameter.p').verdict).toBe('skipped');
  });
});
