import { ackArn, bySpec, defineKind } from '../../mapping/index.js';

export default defineKind('cloudwatch', 'Dashboard', {
  facts: {
    name: { spec: 'dashboardName' },
    arn: ackArn({ built: 'arn:{partition}:cloudwatch::{account}:dashboard/{name}', live: 'DashboardArn' }),
  },
  identity: bySpec('name'),
  foundInAnyRegion: true,
  ifOmitted: { erased: { dashboardBody: 'replace the widgets' } },
  // Dashboards are edited in the console.
  shared: ['dashboardBody'],
  comparedAsText: ['dashboardBody'],

  terraform: {
    sources: [
      { type: 'aws_cloudwatch_dashboard', attributes: { id: 'name', dashboard_name: 'name', dashboard_arn: 'arn' } },
    ],
  },
  cloudformation: { sources: [{ type: 'AWS::CloudWatch::Dashboard', attributes: { Ref: 'name' } }] },

  live: {
    find: [{ call: 'cloudwatch list-dashboards', each: 'DashboardEntries[].DashboardName', as: 'name' }],
    reads: [{ call: 'cloudwatch get-dashboard --dashboard-name {name}', absent: ['ResourceNotFound'] }],
  },
});
