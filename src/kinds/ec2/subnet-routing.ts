import { type CheckContext, type Doubt, type Input, pointers, type Read } from '../../mapping/index.js';

// The controller takes every association of a subnet's table for a subnet's, and panics on one that is not: the one
// that makes a table the main one, or a gateway's.

const PANIC = 'The controller panics whenever it reads such a subnet.';

const SHARED_TABLES = [
  ...pointers({
    aws_vpc: 'main_route_table_id',
    aws_default_vpc: 'main_route_table_id',
    aws_main_route_table_association: 'route_table_id',
    'AWS::EC2::GatewayRouteTableAssociation': 'RouteTableId',
  }),
  ...pointers({ aws_route_table_association: 'route_table_id' }, { ifSet: 'gateway_id' }),
];
const TABLE_TYPES = ['aws_route_table', 'AWS::EC2::RouteTable'];
const TABLES_IN_STATE = pointers({ aws_route_table: 'id' });

export const READ_SHARED_TABLE: Read = {
  as: 'SharedAssociation',
  call: 'ec2 describe-route-tables',
  pick: 'RouteTables[?Associations[?Main || GatewayId]].Associations[]',
  where: { SubnetId: '{id}' },
};

export function whyUnreadable(_: Input, { live }: CheckContext): string | undefined {
  if (!live?.get('SharedAssociation').isSet()) return undefined;
  const remedy =
    'Remove an association with the main table, which applies without one, or give the subnet a table of its own.';
  return `It is explicitly associated with the VPC's main route table, or with a gateway's. ${PANIC} ${remedy}`;
}

export const mayShareTable: Doubt = (tables, { typeOf, isNamedAt }) => {
  const isOrdinary = (table: Input): boolean =>
    (TABLE_TYPES.includes(typeOf(table) ?? '') || isNamedAt(TABLES_IN_STATE, table)) &&
    !isNamedAt(SHARED_TABLES, table);
  if (tables.items().every(isOrdinary)) return undefined;
  return `It is explicitly associated with what is, or may be, the VPC's main route table or a gateway's. ${PANIC}`;
};
