variable "env" { type = string }
variable "cidr" { type = string }

data "aws_availability_zones" "here" {}

locals { zones = slice(data.aws_availability_zones.here.names, 0, 2) }

module "vpc" {
  source = "../../vendor/vpc"

  name            = "shop-${var.env}"
  cidr            = var.cidr
  azs             = local.zones
  public_subnets  = [for index, zone in local.zones : cidrsubnet(var.cidr, 8, index)]
  private_subnets = [for index, zone in local.zones : cidrsubnet(var.cidr, 4, index + 1)]

  manage_default_network_acl    = false
  manage_default_route_table    = false
  manage_default_security_group = false
}

output "vpc_id" { value = module.vpc.vpc_id }
output "cidr" { value = module.vpc.vpc_cidr_block }
