variable "name" { type = string }
variable "timeout" { type = number }
variable "tags" { type = map(string) }

resource "aws_sqs_queue" "dead" {
  name = "${var.name}-dead"
  tags = var.tags
}

resource "aws_sqs_queue" "main" {
  name                       = var.name
  visibility_timeout_seconds = var.timeout
  redrive_policy             = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dead.arn, maxReceiveCount = 5 })
  tags                       = var.tags
}

output "arn" { value = aws_sqs_queue.main.arn }
