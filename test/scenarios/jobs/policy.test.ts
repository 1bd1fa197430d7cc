import { Cluster, getClusterPolicyOutput, Job } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { task } from "../../providers/jobs/setting.js";

const service = emulated({ clock: "real", cloud: "azure" });

function program() {
  const spec = {
    sparkVersion: "16.4.x-scala2.12",
    nodeTypeId: "Standard_DS4_v2",
    autoscale: { minWorkers: 2, maxWorkers: 20 },
    sparkConf: { "spark.sql.shuffle.partitions": "128" },
    azureAttributes: { availability: "SPOT_WITH_FALLBACK_AZURE" },
    dataSecurityMode: "DATA_SECURITY_MODE_AUTO",
    policyId: getClusterPolicyOutput({ name: "standard" }).id,
    applyPolicyDefaultValues: true,
  } as const;
  new Cluster("adhoc", spec);
  new Job("etl", {
    jobClusters: [{ jobClusterKey: "main", newCluster: spec }],
    tasks: [task("load", { jobClusterKey: "main" })],
  });
}

test("a cluster and a job cluster are quiet under a policy that adds a tag and a variable", async () => {
  const definition = {
    "custom_tags.team": { type: "fixed", value: "data" },
    "spark_env_vars.STAGE": { type: "fixed", value: "prod" },
  };
  const { id } = service.addPolicy({ name: "standard", definition });
  const stack = await newStack(service);
  const { writes } = await stack.up(program);
  expect(writes.toSorted()).toEqual(["POST /api/2.1/clusters/create", "POST /api/2.2/jobs/create"]);

  const cluster = service.cluster("adhoc");
  const [{ new_cluster }] = service.job("etl").settings.job_clusters;
  const expanded = { policy_id: id, custom_tags: { team: "data" }, spark_env_vars: { STAGE: "prod" } };
  expect([cluster.details, new_cluster]).toMatchObject([expanded, expanded]);
  expect(cluster.details.data_security_mode).toBe("USER_ISOLATION");
  expect(new_cluster).not.toHaveProperty("apply_policy_default_values");

  expect(await stack.up(program)).toMatchObject({ writes: [], warnings: [] });
  await stack.expectQuiet(program);
  expect(cluster.restarts).toBe(0);
});
