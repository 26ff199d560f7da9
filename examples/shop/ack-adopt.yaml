# Options that would otherwise be flags. The account and the ids are made up.
region: eu-west-1
account: "123456789012"
roots:
  terraform:
    identifiers:
      aws_vpc.main: vpc-0a1b2c3d4e5f60718
  cloudformation/shop.yaml:
    stack: shop
