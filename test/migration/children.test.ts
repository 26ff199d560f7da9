import { expect, it } from 'vitest';
import { migration, removed, summed, TRUSTED } from './support.js';

const role = (name = 'app') => `resource "aws_iam_role" "r" {
  name = "${name}"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "events.amazonaws.com" } }]
  })
}
`;
const ATTACHMENT = `resource "aws_iam_role_policy_attachment" "p" {
  role       = aws_iam_role.r.name
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}
`;

it('does not let a writable parent detach a child that the IaC has only let go of, even once the block is deleted', async () => {
  const { generate, edit, writable } = migration({ 'main.tf': role() + ATTACHMENT });
  generate(...TRUSTED);
  expect(await writable()).toEqual({ r: true });
  for (const source of [role() + removed('aws_iam_role_policy_attachment.p'), role()]) {
    edit('main.tf', source);
    expect(generate(...TRUSTED)).toMatchObject({
      status: 0,
      resources: [{ reasons: [expect.stringContaining('attachment.p')] }],
    });
    expect(await writable()).toEqual({ r: false });
  }
});

it('follows the source when a child is destroyed', async () => {
  const { generate, edit, writable } = migration({ 'main.tf': role() + ATTACHMENT });
  generate(...TRUSTED);
  edit('main.tf', role());
  expect([summed(generate(...TRUSTED)), await writable()]).toEqual([{ changed: ['aws_iam_role.r'] }, { r: true }]);
});

it('skips a new child of a released parent, and says so on every run', () => {
  const { generate, edit, command } = migration({ 'main.tf': role() });
  generate(...TRUSTED);
  command('release', '--only', '.');
  edit('main.tf', role() + ATTACHMENT);
  for (const run of [generate(...TRUSTED), generate(...TRUSTED)]) {
    expect(run.diagnostics).toMatchObject([{ code: 'released-still-declared' }, { code: 'child-not-written' }]);
    expect(run.resources[1]).toMatchObject({ verdict: 'skipped' });
    expect(run.resources[1].released).toBeUndefined();
  }
});

const RULE = `resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "nightly"
  schedule_expression = "rate(1 day)"
  role_arn            = aws_iam_role.r.arn
}`;

it("keeps the object that a released one's *Ref names, for the resource that it was", () => {
  const { generate, edit, text } = migration({ 'main.tf': role() + RULE });
  const flags = ['--region', 'eu-west-1'];
  expect(generate(...flags).yaml('eventbridge-rule-nightly.yaml').spec.roleRef).toEqual({ from: { name: 'r' } });
  const before = text('iam-role-r.yaml');
  edit('main.tf', role('other') + removed('aws_cloudwatch_event_rule.nightly'));
  expect(generate(...flags).diagnostics.map(({ code }) => code)).toEqual(['kept-without-source', 'released-read-only']);
  expect(text('iam-role-r.yaml')).toBe(before);
});

it.each([
  ['warns if that is writable', [], [expect.stringContaining('aws_cloudwatch_event_rule.nightly (r)')]],
  ['is no matter if that is read-only', ['--observe'], []],
])("forgetting what another object's *Ref names %s", (_, flags, warnings) => {
  const { generate, command } = migration({ 'main.tf': role() + RULE });
  generate('--region', 'eu-west-1', '--trust-source', ...flags);
  const { notes } = command('forget', '--only', 'aws_iam_role.r');
  expect(notes.filter((note) => note.includes('*Ref'))).toEqual(warnings);
});
