AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Customers:
    Type: AWS::DynamoDB::Table
    Properties:
      TableName: !Sub ${AWS::StackName}-customers
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{ AttributeName: id, AttributeType: S }]
      KeySchema: [{ AttributeName: id, KeyType: HASH }]
  Checkout:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: service-images.yaml
      Parameters:
        ServiceName: checkout
