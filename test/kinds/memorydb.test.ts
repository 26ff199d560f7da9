import { expect, it } from 'vitest';
import { twinPlans } from './support.js';

it('is the same in both dialects', async () => {
  const [spec, twin] = (await twinPlans('memorydb')).specs('aws_memorydb_subnet_group.carts', 'Carts');
  console.log(spec, twin);
  expect(twin).toEqual(spec);
});
