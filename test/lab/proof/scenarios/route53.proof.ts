import { prove } from '../harness/prove.js';

const COMPOUND = "A record has no id. Terraform's joins the zone, the name as written and the type.";

prove({
  name: 'a zone, its records and a health check',
  folder: 'test/kinds/fixtures/route53/terraform',
  flavour: 'terraform',
  uncheckedIds: Object.fromEntries(
    ['www', 'spf', 'wildcard', 'blue'].map((name) => [`aws_route53_record.${name}`, COMPOUND]),
  ),
  runs: [
    { evidence: 'state', notReady: { 'aws_route53_health_check.blue': /AWS fills in/ } },
    { evidence: 'discovery' },
  ],
});
