locals {
  tags = { Team = "shop" }
}

module "jobs" {
  source   = "./queue"
  for_each = { mail = 60, billing = 120 }
  name     = each.key
  timeout  = each.value
  tags     = local.tags
}

resource "aws_s3_bucket" "reports" {
  bucket = "shop-reports"
  tags   = local.tags
}

resource "aws_s3_bucket_versioning" "reports" {
  bucket = aws_s3_bucket.reports.id
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_iam_policy" "consume" {
  name = "consume"
  path = "/shop/"
  tags = local.tags
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sqs:ReceiveMessage", Resource = module.jobs["mail"].arn }]
  })
}

resource "aws_iam_role" "worker" {
  name_prefix = "worker-"
  description = "Takes jobs"
  tags        = local.tags
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "consume" {
  role       = aws_iam_role.worker.name
  policy_arn = aws_iam_policy.consume.arn
}

resource "aws_vpc" "main" {
  cidr_block = "10.1.0.0/16"
  tags       = merge(local.tags, { Name = "shop" })
}

resource "aws_security_group" "web" {
  name        = "web"
  description = "The shop front"
  vpc_id      = aws_vpc.main.id
  tags        = local.tags

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}
