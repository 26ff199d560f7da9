# Arguments that the provider or AWS might normalise: capitals, last dots, schemes, aliases and unsorted sets.
provider "aws" {
  region = "us-east-1"
}

resource "aws_iam_openid_connect_provider" "ci" {
  url             = "https://id.ci.example.com"
  client_id_list  = ["b", "a", "b"]
  thumbprint_list = ["1111111111111111111111111111111111111111"]
}

resource "aws_iam_openid_connect_provider" "single" {
  url             = "https://id.ci.example.com/Team"
  client_id_list  = ["Shop.Client"]
  thumbprint_list = ["1111111111111111111111111111111111111111"]
}

resource "aws_iam_role" "app" {
  name        = "App.Role."
  path        = "/Team/"
  description = " Two  Spaces. "
  tags        = { Owner = " Mixed Case. " }
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["sts:AssumeRole"], Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_iam_policy" "read" {
  name   = "Read.Only"
  policy = <<-JSON
    { "Version": "2012-10-17", "Statement": [ { "Effect": "Allow", "Action": "s3:GetObject", "Resource": "*" } ] }
  JSON
}

resource "aws_iam_role_policy_attachment" "read" {
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_iam_instance_profile" "app" {
  name = "App.Profile"
  role = aws_iam_role.app.name
}

resource "aws_route53_zone" "dotted" {
  name = "example.com."
}

resource "aws_route53_zone" "capitals" {
  name = "Example.ORG"
}

resource "aws_route53_record" "www" {
  zone_id = aws_route53_zone.dotted.zone_id
  name    = "WWW.example.com."
  type    = "A"
  ttl     = 60
  records = ["192.0.2.9", "192.0.2.1"]
}

resource "aws_route53_record" "relative" {
  zone_id = aws_route53_zone.dotted.zone_id
  name    = "api"
  type    = "A"
  ttl     = "60"
  records = ["192.0.2.1"]
}

resource "aws_vpc" "main" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_subnet" "a" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.1.0/24"
  availability_zone = "us-east-1a"
}

resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.2.0/24"
  availability_zone = "us-east-1b"
}

resource "aws_security_group" "web" {
  name        = "Web Servers."
  description = "Web Servers"
  vpc_id      = aws_vpc.main.id

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "TCP"
    cidr_blocks = ["10.0.2.0/24", "10.0.1.0/24"]
  }

  egress {
    from_port   = 80
    to_port     = 80
    protocol    = 6
    cidr_blocks = ["0.0.0.0/0"]
  }

  ingress {
    from_port   = 22
    to_port     = 22
    protocol    = "6"
    cidr_blocks = ["10.0.0.0/16"]
  }
}

resource "aws_security_group_rule" "numbered" {
  security_group_id = aws_vpc.main.default_security_group_id
  type              = "ingress"
  from_port         = 53
  to_port           = 53
  protocol          = 17
  cidr_blocks       = ["10.0.0.0/16"]
}

resource "aws_elasticache_subnet_group" "cache" {
  name       = "cache-subnets"
  subnet_ids = [aws_subnet.b.id, aws_subnet.a.id]
}

resource "aws_db_subnet_group" "db" {
  name       = "db-subnets"
  subnet_ids = [aws_subnet.b.id, aws_subnet.a.id]
}

resource "aws_eks_cluster" "main" {
  name     = "Main_Cluster"
  version  = "1.30"
  role_arn = aws_iam_role.app.arn

  vpc_config {
    subnet_ids             = [aws_subnet.b.id, aws_subnet.a.id]
    endpoint_public_access = true
  }

  kubernetes_network_config {
    ip_family = "ipv4"
  }
}

resource "aws_ecs_cluster" "main" {
  name = "Main_Cluster"
}

resource "aws_ecs_task_definition" "web" {
  family                = "Web_Task"
  container_definitions = "[ { \"name\": \"web\", \"image\": \"web\", \"memory\": 128 } ]"
}

resource "aws_dynamodb_table" "orders" {
  name         = "Orders.V2."
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "Shop"
  range_key    = "Order"

  attribute {
    name = "Shop"
    type = "S"
  }

  attribute {
    name = "Order"
    type = "S"
  }
}

resource "aws_s3_bucket" "files" {
  bucket = "shop-files"
}

resource "aws_s3_object" "readme" {
  bucket  = aws_s3_bucket.files.id
  key     = "/Docs/Read Me."
  content = "x"
}

resource "aws_kms_key" "main" {
  description = "Main Key."
}

resource "aws_kms_alias" "main" {
  name          = "alias/Main_Key"
  target_key_id = aws_kms_key.main.arn
}

resource "aws_ssm_parameter" "setting" {
  name  = "/App/Setting."
  type  = "String"
  value = " Mixed Case. "
}

resource "aws_lambda_function" "worker" {
  function_name = "Worker_Function"
  role          = aws_iam_role.app.arn
  package_type  = "Image"
  image_uri     = "123456789012.dkr.ecr.us-east-1.amazonaws.com/worker:1"
}

resource "aws_api_gateway_rest_api" "shop" {
  name = "Shop API."
}

resource "aws_api_gateway_method" "get" {
  rest_api_id   = aws_api_gateway_rest_api.shop.id
  resource_id   = aws_api_gateway_rest_api.shop.root_resource_id
  http_method   = "GET"
  authorization = "NONE"
}

resource "aws_api_gateway_method_response" "ok" {
  rest_api_id = aws_api_gateway_rest_api.shop.id
  resource_id = aws_api_gateway_method.get.resource_id
  http_method = aws_api_gateway_method.get.http_method
  status_code = "200"
}

resource "aws_apigatewayv2_api" "shop" {
  name          = "Shop API."
  protocol_type = "HTTP"
}

resource "aws_sfn_activity" "approve" {
  name = "Approve.Order"
}

resource "aws_kinesis_stream" "events" {
  name        = "Shop.Events."
  shard_count = 1
}

resource "aws_cloudwatch_log_group" "app" {
  name = "/App/Logs."
}

resource "aws_cloudwatch_event_rule" "hourly" {
  name                = "Hourly.Rule"
  schedule_expression = "rate(1 hour)"
}

resource "aws_secretsmanager_secret" "db" {
  name = "Prod/DB."
}

resource "aws_sns_topic" "alerts" {
  name = "Alerts_Topic"
}

resource "aws_sqs_queue" "jobs" {
  name          = "Jobs_Queue"
  delay_seconds = "5"
}
