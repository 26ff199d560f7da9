import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';

it('maps both dialects alike, with the template by name and no desired capacity', async () => {
  const { terraform } = await expectDialectsToAgree('autoscaling', { 'aws_autoscaling_group.fleet': 'Fleet' });
  expect(terraform.object('aws_autoscaling_group.fleet').spec).toEqual({
    name: 'fleet',
    minSize: 1,
    maxSize: 3,
    launchTemplate: { launchTemplateName: 'hosts', version: '1' },
    tags: [{ key: 'Team', value: 'shop' }],
    vpcZoneIdentifier: 'subnet-0a,subnet-0b',
  });
});

it('holds a group even after discovery', async () => {
  const { spec, reasons } = await afterDiscovery('autoscaling', 'aws_autoscaling_group.fleet', {
    'autoscaling describe-auto-scaling-groups --auto-scaling-group-names fleet': {
      AutoScalingGroups: [{ AutoScalingGroupName: 'fleet', MinSize: 2, MaxSize: 9, DesiredCapacity: 5 }],
    },
  });
  expect(spec).toEqual({ name: 'fleet', minSize: 2, maxSize: 9 });
  expect(reasons).toEqual([expect.stringContaining('undo all scaling')]);
});
