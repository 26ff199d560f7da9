data "terraform_remote_state" "network" {
  backend  = "local"
  config   = { path = "../network/terraform.tfstate" }
  defaults = { nothing = "default" }
}

data "aws_vpc" "main" {
  tags = { Name = data.terraform_remote_state.network.outputs.vpc_name }
}

data "aws_vpc" "default" {
  default = true
}

data "aws_vpcs" "main" {
  filter {
    name   = "tag:Name"
    values = ["main*"]
  }
}

data "aws_subnets" "private" {
  tags = { Name = "private-*" }
  filter {
    name   = "vpc-id"
    values = [data.aws_vpc.main.id]
  }
}

data "aws_subnets" "none" {
  tags = { Name = "Private-a" }
}

data "aws_subnet" "a" {
  vpc_id = data.aws_vpc.main.id
  tags   = { Name = "private-a" }
}

data "aws_security_group" "web" {
  name   = "web"
  vpc_id = data.aws_vpc.main.id
}

data "aws_security_groups" "web" {
  filter {
    name   = "group-name"
    values = ["web", "db"]
  }
}

data "aws_route_table" "a" {
  subnet_id = data.aws_subnet.a.id
}

data "aws_route_tables" "main" {
  vpc_id = data.aws_vpc.main.id
}

data "aws_internet_gateway" "main" {
  filter {
    name   = "attachment.vpc-id"
    values = [data.aws_vpc.main.id]
  }
}

data "aws_nat_gateway" "main" {
  vpc_id = data.aws_vpc.main.id
}

data "aws_nat_gateways" "main" {
  vpc_id = data.aws_vpc.main.id
}

data "aws_ec2_transit_gateway" "main" {
  filter {
    name   = "state"
    values = ["available"]
  }
}

data "aws_vpc_endpoint" "s3" {
  vpc_id = data.aws_vpc.main.id
}

data "aws_vpc_endpoint_service" "sqs" {
  service = "sqs"
}

data "aws_iam_role" "web" {
  name = "web"
}

data "aws_iam_instance_profile" "web" {
  name = "web"
}

data "aws_iam_user" "ci" {
  user_name = "ci"
}

data "aws_iam_policy" "read" {
  name = "read"
}

data "aws_kms_key" "main" {
  key_id = "alias/main"
}

data "aws_kms_alias" "main" {
  name = "alias/main"
}

data "aws_secretsmanager_secret" "db" {
  name = "db"
}

data "aws_sns_topic" "alerts" {
  name = "alerts"
}

data "aws_ecr_repository" "web" {
  name = "web"
}

data "aws_lb_target_group" "web" {
  name = "web"
}

data "aws_lb" "web" {
  name = "web"
}

data "aws_acm_certificate" "web" {
  domain      = "example.com"
  statuses    = ["PENDING_VALIDATION", "ISSUED"]
  most_recent = true
}

data "aws_eks_cluster" "main" {
  name = "main"
}

data "aws_route53_zone" "public" {
  name = "example.com."
}

data "aws_route53_zone" "private" {
  name         = "example.com"
  private_zone = true
}

data "aws_route53_zone" "by_id" {
  zone_id = data.aws_route53_zone.private.zone_id
}
