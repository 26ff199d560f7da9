variable "name" { type = string }
variable "env" { type = string }
variable "vpc_id" { type = string }
variable "vpc_cidr" { type = string }
variable "port" { default = 8080 }
variable "visibility_timeout" { default = 60 }
variable "versioned" { default = true }

locals {
  full_name = "shop-${var.env}-${var.name}"
  tags      = { Service = var.name }
}

resource "terraform_data" "unique" {}

module "files" {
  source     = "../../vendor/s3-bucket"
  bucket     = "${local.full_name}-${substr(terraform_data.unique.id, 0, 8)}"
  versioning = { enabled = var.versioned }
  tags       = local.tags
}

module "jobs" {
  source                          = "../../vendor/sqs"
  name                            = local.full_name
  visibility_timeout_seconds      = var.visibility_timeout
  create_dlq                      = true
  create_dlq_redrive_allow_policy = false
  redrive_policy                  = { maxReceiveCount = 3 }
  tags                            = local.tags
}

data "aws_iam_policy_document" "work" {
  statement {
    actions   = ["sqs:ReceiveMessage"]
    resources = [module.jobs.queue_arn]
  }
  statement {
    actions   = ["s3:GetObject"]
    resources = ["${module.files.s3_bucket_arn}/*"]
  }
}

resource "aws_iam_policy" "work" {
  name_prefix = "${local.full_name}-"
  policy      = data.aws_iam_policy_document.work.json
  tags        = local.tags
}

module "role" {
  source   = "../../vendor/iam-role"
  name     = local.full_name
  policies = { work = aws_iam_policy.work.arn }
  tags     = local.tags
  trust_policy_permissions = {
    tasks = {
      actions    = ["sts:AssumeRole"]
      principals = [{ type = "Service", identifiers = ["ecs-tasks.amazonaws.com"] }]
    }
  }
}

resource "aws_security_group" "this" {
  name_prefix = "${local.full_name}-"
  description = "Tasks of ${var.name}"
  vpc_id      = var.vpc_id
  tags        = local.tags
}

resource "aws_vpc_security_group_ingress_rule" "callers" {
  security_group_id = aws_security_group.this.id
  ip_protocol       = "tcp"
  from_port         = var.port
  to_port           = var.port
  cidr_ipv4         = var.vpc_cidr
}

output "queue_url" { value = module.jobs.queue_url }
output "role_arn" { value = module.role.arn }
