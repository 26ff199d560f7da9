# What app.tf looks up, with a near miss beside most of it.

resource "aws_vpc" "main" {
  cidr_block = "10.1.0.0/16"
  tags       = { Name = "main" }
}

resource "aws_vpc" "other" {
  cidr_block = "10.2.0.0/16"
  tags       = { Name = "main-old" }
}

resource "aws_subnet" "main" {
  for_each   = { private-a = 1, private-b = 2, public-a = 3 }
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, each.value)
  tags       = { Name = each.key }
}

resource "aws_subnet" "other" {
  vpc_id     = aws_vpc.other.id
  cidr_block = "10.2.1.0/24"
  tags       = { Name = "private-a" }
}

resource "aws_security_group" "web" {
  for_each = { main = aws_vpc.main.id, other = aws_vpc.other.id }
  name     = "web"
  vpc_id   = each.value
}

resource "aws_route_table" "private" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table_association" "private" {
  subnet_id      = aws_subnet.main["private-a"].id
  route_table_id = aws_route_table.private.id
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_nat_gateway" "main" {
  connectivity_type = "private"
  subnet_id         = aws_subnet.main["public-a"].id
}

resource "aws_ec2_transit_gateway" "main" {
  amazon_side_asn = 64600
}

resource "aws_vpc_endpoint" "s3" {
  vpc_id       = aws_vpc.main.id
  service_name = "com.amazonaws.${data.aws_region.here.region}.s3"
}

data "aws_region" "here" {}

resource "aws_iam_role" "web" {
  name = "web"
  path = "/apps/"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_instance_profile" "web" {
  name = "web"
  role = aws_iam_role.web.name
}

resource "aws_iam_user" "ci" {
  name = "ci"
}

resource "aws_iam_policy" "read" {
  name   = "read"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}

resource "aws_kms_key" "main" {}

resource "aws_kms_alias" "main" {
  name          = "alias/main"
  target_key_id = aws_kms_key.main.id
}

resource "aws_secretsmanager_secret" "db" {
  name = "db"
}

resource "aws_sns_topic" "alerts" {
  for_each = toset(["alerts", "old-alerts"])
  name     = each.key
}

resource "aws_ecr_repository" "web" {
  name = "web"
}

resource "aws_lb_target_group" "web" {
  name     = "web"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
}

resource "aws_lb" "web" {
  name               = "web"
  load_balancer_type = "network"
  subnets            = [aws_subnet.main["public-a"].id]
}

resource "aws_acm_certificate" "web" {
  domain_name       = "example.com"
  validation_method = "EMAIL"
}

resource "aws_eks_cluster" "main" {
  name     = "main"
  role_arn = aws_iam_role.web.arn
  vpc_config {
    subnet_ids = [aws_subnet.main["private-a"].id]
  }
}

resource "aws_route53_zone" "public" {
  name = "example.com"
}

resource "aws_route53_zone" "private" {
  name = "example.com"
  vpc {
    vpc_id = aws_vpc.main.id
  }
}

output "vpc_name" {
  value = aws_vpc.main.tags.Name
}

output "nothing" {
  value = null
}
