import { ackArn, bySpec, defineKind, erases } from '../../mapping/index.js';

export default defineKind('Dashboard', {
  facts: {
    name: { spec: 'dashboardName' },
    arn: ackArn({ built: 'arn:{partition}:cloudwatch::{account}:dashboard/{name}', live: 'DashboardArn' }),
  },
  identity: bySpec('name'),
  foundInAnyRegion: true,
  fields: {
    dashboardBody: {
      ifOmitted: erases('replace the widgets'),
      // Dashboards are edited in the console.
      evidence: 'discovery-or-trust',
      compared: 'as-text',
    },
  },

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
