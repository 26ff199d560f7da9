Parameters:
  ServiceName:
    Type: String
Resources:
  Images:
    Type: AWS::ECR::Repository
    Properties:
      RepositoryName: !Sub shop/${ServiceName}
  ImagesArn:
    Type: AWS::SSM::Parameter
    Properties:
      Name: !Sub /shop/${ServiceName}/images
      Type: String
      Value: !GetAtt Images.Arn
