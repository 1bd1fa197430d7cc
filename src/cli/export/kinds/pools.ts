import { instancePool } from "../../../providers/compute/instance-pool";
import { surveyOf } from "../survey";

export const pools = surveyOf({
  handler: instancePool,
  unmodelled: "derived",
  list: async ({ cache }) =>
    (await cache.all()).map((pool) => ({ id: pool.instance_pool_id, name: pool.instance_pool_name })),
  chosen: ({ value }) => value,
});
