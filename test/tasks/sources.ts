export const SNIPPET = `resource "aws_s3_bucket" "reports" {
  bucket = "acme-reports"
}
resource "aws_s3_bucket_versioning" "reports" {
  bucket = aws_s3_bucket.reports.id
  versioning_configuration {
    status = "Enabled"
  }
}
`;

export const ROLE = `resource "aws_iam_role" "deployer" {
  name = "deployer"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "codebuild.amazonaws.com" } }]
  })
}
`;

export function stateOf(resources: Record<string, object>): string {
  const entries = Object.entries(resources).map(([address, attributes]) => {
    const [type, name] = address.split('.');
    return {
      mode: 'managed',
      type,
      name,
      provider: 'provider["registry.terraform.io/hashicorp/aws"]',
      instances: [{ attributes }],
    };
  });
  return JSON.stringify({
    version: 4,
    terraform_version: '1.9.0',
    serial: 1,
    lineage: 'task',
    outputs: {},
    resources: entries,
  });
}
