import { prove } from '../harness/prove.js';
import type { LaterChange, Run, Scenario, SetUpContext } from '../harness/scenario.js';

const SHARED = /would undo each change/;

type Story = Omit<Scenario, 'flavour' | 'runs'> & Required<Pick<Scenario, 'aWeekLater'>>;

/** Proves a story three times: held, with `--ignore-drift`, and taken over. */
function proveEachWay(story: Story, { lacksGate = false, kro = false } = {}): void {
  const notReady = Object.fromEntries(story.aWeekLater.map(({ address }) => [address, SHARED]));
  const run: Run = { evidence: 'state+discovery', kro };
  prove({
    ...story,
    name: `a week later, ${story.name}`,
    folder: `test/lab/proof/fixtures/later/${story.folder}`,
    flavour: 'terraform',
    runs: [
      { ...run, notReady },
      { ...run, writers: 'ignore-drift', notReady: lacksGate ? notReady : {} },
      { ...run, writers: 'takeOver' },
    ],
  });
}

/** One call of the AWS CLI, given as a line. */
function call(line: (idOf: SetUpContext['idOf']) => string): LaterChange['make'] {
  return ({ aws, idOf }) => aws(...line(idOf).split(' '));
}

const LISTENER = 'aws_lb_listener.http';
const GROUPS = ['aws_lb_target_group.blue', 'aws_lb_target_group.green'] as const;

proveEachWay({
  name: 'a blue-green switch',
  folder: 'blue-green',
  aWeekLater: [
    ...GROUPS.map(
      (address): LaterChange => ({
        address,
        field: 'targets',
        make: call(
          (idOf) => `elbv2 register-targets --target-group-arn ${idOf(address)} --targets Id=10.40.1.9,Port=8080`,
        ),
        read: ({ idOf }) =>
          `elbv2 describe-target-health --target-group-arn ${idOf(address)} --query TargetHealthDescriptions[].Target.Id`,
      }),
    ),
    {
      address: LISTENER,
      field: 'defaultActions',
      make: call(
        (idOf) =>
          `elbv2 modify-listener --listener-arn ${idOf(LISTENER)} --default-actions Type=forward,TargetGroupArn=${idOf(GROUPS[1])}`,
      ),
      read: ({ idOf }) =>
        `elbv2 describe-listeners --listener-arns ${idOf(LISTENER)} --query Listeners[0].DefaultActions[].TargetGroupArn`,
    },
  ],
});

proveEachWay(
  {
    name: 'an image deployment',
    folder: 'image',
    deploysThroughProxy: true,
    aWeekLater: [
      {
        address: 'aws_lambda_function.api',
        field: 'code',
        make: call(
          () =>
            'lambda update-function-code --function-name api --image-uri 123456789012.dkr.ecr.eu-west-1.amazonaws.com/api:v2',
        ),
        read: () => 'lambda get-function --function-name api --query Code.ImageUri',
      },
    ],
  },
  { lacksGate: true },
);

const [SUBNET, NODES] = ['aws_subnet.nodes', 'aws_security_group.nodes'];
const aclOf = (subnet: string): string =>
  `ec2 describe-network-acls --filters Name=association.subnet-id,Values=${subnet} --query`;

proveEachWay({
  name: "a load balancer's rule, a cluster's tag and a stricter ACL",
  folder: 'cluster-network',
  aWeekLater: [
    {
      address: NODES,
      field: 'ingressRules',
      make: call(
        (idOf) =>
          `ec2 authorize-security-group-ingress --group-id ${idOf(NODES)} --protocol tcp --port 8080 --cidr 10.50.9.0/24`,
      ),
      read: ({ idOf }) =>
        `ec2 describe-security-groups --group-ids ${idOf(NODES)} --query sort(SecurityGroups[0].IpPermissions[].FromPort)`,
    },
    {
      address: SUBNET,
      field: 'tags',
      make: call(
        (idOf) => `ec2 create-tags --resources ${idOf(SUBNET)} --tags Key=kubernetes.io/cluster/prod,Value=shared`,
      ),
      read: ({ idOf }) => `ec2 describe-subnets --subnet-ids ${idOf(SUBNET)} --query sort(Subnets[0].Tags[].Key)`,
    },
    {
      address: 'aws_default_network_acl.cluster',
      field: 'associations',
      async make({ aws, idOf }) {
        const ask = (line: string): Promise<string> => aws<string>(...line.split(' '));
        const strict = await ask(
          `ec2 create-network-acl --vpc-id ${idOf('aws_vpc.cluster')} --query NetworkAcl.NetworkAclId`,
        );
        const association = await ask(`${aclOf(idOf(SUBNET))} NetworkAcls[0].Associations[0].NetworkAclAssociationId`);
        await ask(`ec2 replace-network-acl-association --association-id ${association} --network-acl-id ${strict}`);
      },
      read: ({ idOf }) => `${aclOf(idOf(SUBNET))} NetworkAcls[].IsDefault`,
    },
  ],
});

proveEachWay({
  name: 'a disk that grew',
  folder: 'disk',
  deploysThroughProxy: true,
  aWeekLater: [
    {
      address: 'aws_db_instance.orders',
      field: 'allocatedStorage',
      make: call(
        () => 'rds modify-db-instance --db-instance-identifier orders --allocated-storage 30 --apply-immediately',
      ),
      read: () => 'rds describe-db-instances --db-instance-identifier orders --query DBInstances[0].AllocatedStorage',
    },
  ],
});

const ZONE = 'aws_route53_zone.shop';
const STANDBY = { Name: 'db.shop.example', Type: 'A', TTL: 60, ResourceRecords: [{ Value: '192.0.2.2' }] };
const FAILOVER = JSON.stringify({ Changes: [{ Action: 'UPSERT', ResourceRecordSet: STANDBY }] });

proveEachWay({
  name: 'a DNS failover',
  folder: 'failover',
  uncheckedIds: { 'aws_route53_record.db': 'A record has no id.' },
  aWeekLater: [
    {
      address: 'aws_route53_record.db',
      field: 'resourceRecords',
      make: call(
        (idOf) => `route53 change-resource-record-sets --hosted-zone-id ${idOf(ZONE)} --change-batch ${FAILOVER}`,
      ),
      read: ({ idOf }) =>
        `route53 list-resource-record-sets --hosted-zone-id ${idOf(ZONE)} --query ResourceRecordSets[?Type=='A'].ResourceRecords`,
    },
  ],
});

const QUEUE = 'module.mail.aws_sqs_queue.this';

proveEachWay(
  {
    name: "a tagging robot and a queue's delay, in a graph",
    folder: 'tagged',
    aWeekLater: [
      {
        address: QUEUE,
        field: 'delaySeconds',
        make: call((idOf) => `sqs set-queue-attributes --queue-url ${idOf(QUEUE)} --attributes DelaySeconds=30`),
        read: ({ idOf }) => `sqs get-queue-attributes --queue-url ${idOf(QUEUE)} --attribute-names DelaySeconds`,
      },
      {
        address: QUEUE,
        field: 'tags',
        make: call((idOf) => `sqs tag-queue --queue-url ${idOf(QUEUE)} --tags CostCentre=42`),
        read: ({ idOf }) => `sqs list-queue-tags --queue-url ${idOf(QUEUE)} --query [Tags.CostCentre]`,
      },
      {
        address: 'module.mail.aws_iam_role.this',
        field: 'tags',
        make: call(() => 'iam tag-role --role-name mail --tags Key=CostCentre,Value=42'),
        read: () => "iam list-role-tags --role-name mail --query Tags[?Key=='CostCentre']",
      },
    ],
  },
  { kro: true },
);
