import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import * as jobs from "../jobs/setting.js";
import { etl } from "./setting.js";

const service = emulated();
const sentBy = ({ requests }) => _.find(requests, "write").body;

test.each([false, true])("a cluster's edit keeps unknown fields, and sends no output (no spec: %s)", async (absent) => {
  Object.assign(service.switches, { specAbsent: absent, autoscalingShowsWorkers: true });
  const autoscale = { minWorkers: 1, maxWorkers: 3 };
  const program = (a: string) => etl({ numWorkers: undefined, autoscale, sparkConf: { a } });
  const theirs = {
    warm_up: true,
    aws_attributes: { capacity_reservation_id: "cr-1" },
    init_scripts: [{ workspace: { destination: "/a.sh", timeout_seconds: 5 } }],
  };
  const stack = new DirectStack(service);
  await stack.up(program("1"));
  service.cluster("etl").edit(theirs);

  expect(sentBy(await stack.up(program("2")))).toEqual({
    ...theirs,
    ..._.pick(service.cluster("etl").details, "cluster_id", "cluster_name", "spark_version", "node_type_id"),
    autoscale: { min_workers: 1, max_workers: 3 },
    autotermination_minutes: 30,
    spark_conf: { a: "2" },
  });
});

test("a cluster's edit leaves out an unknown field that nobody sent", async () => {
  service.addAnswerField("novel_status", "FINE");
  const stack = new DirectStack(service);
  await stack.up(etl());
  expect(sentBy(await stack.up(etl({ sparkConf: { a: "1" } })))).not.toHaveProperty("novel_status");
});

test("the edit of a cluster in a pool keeps the cloud attributes that someone set, and sends no others", async () => {
  const { id: instancePoolId } = service.addPool({ instance_pool_name: "warm", node_type_id: "i3.xlarge" });
  const program = (a: string) => etl({ nodeTypeId: undefined, instancePoolId, sparkConf: { a } });
  const aws_attributes = { first_on_demand: 2, capacity_reservation_id: "cr-1" };
  const stack = new DirectStack(service);
  await stack.up(program("1"));
  service.cluster("etl").edit({ aws_attributes });
  expect(sentBy(await stack.up(program("2"))).aws_attributes).toEqual(aws_attributes);
});

test("a policy's edit keeps unknown fields, and sends no output", async () => {
  const program = (description: string) => (declare) =>
    declare("ClusterPolicy", "team", { definition: {}, description });
  const theirs = { budget_id: "b-1", libraries: [{ pypi: { package: "numpy", pre_release: true } }] };
  const stack = new DirectStack(service);
  await stack.up(program("old"));
  service.policy("team").edit(theirs);
  expect(sentBy(await stack.up(program("new")))).toEqual({
    ...theirs,
    policy_id: service.policy("team").id,
    name: "team",
    definition: "{}",
    description: "new",
  });
});

describe("on Azure", () => {
  const azure = emulated({ cloud: "azure" });
  const program = (args: object) => (declare) =>
    declare("InstancePool", "warm", { nodeTypeId: "Standard_DS3_v2", ...args });

  test("a pool's edit keeps a capacity reservation and an unknown field that someone set", async () => {
    const theirs = { warm_up: true, azure_attributes: { capacity_reservation_group: "/subscriptions/s/crg" } };
    const stack = new DirectStack(azure);
    await stack.up(program({}));
    azure.pool("warm").edit(theirs);
    await stack.up(program({ maxCapacity: 5 }));
    expect(azure.pool("warm").details).toMatchObject({ ...theirs, max_capacity: 5 });
  });

  test("a job's edit keeps where someone sends the logs of a cluster in a pool", async () => {
    const { id: instancePoolId } = azure.addPool({ instance_pool_name: "warm", node_type_id: "Standard_DS3_v2" });
    const newCluster = { ...jobs.SPEC, nodeTypeId: undefined, instancePoolId };
    const job = (description: string) => jobs.etl({ description, jobClusters: [{ jobClusterKey: "a", newCluster }] });
    const log_analytics_info = { log_analytics_workspace_id: "w", log_analytics_primary_key: "k" };
    const stack = new DirectStack(azure);
    await stack.up(job("Old"));
    azure.job("etl").editCluster("a", { azure_attributes: { log_analytics_info } });
    const { job_clusters } = jobs.sentBy(await stack.up(job("New")));
    expect(job_clusters[0].new_cluster.azure_attributes).toEqual({ log_analytics_info });
  });

  test("a pool's edit keeps its declared capacity reservation", async () => {
    const reserved = { azureAttributes: { capacityReservationGroup: "/subscriptions/s/crg" } };
    const stack = new DirectStack(azure);
    await stack.up(program(reserved));
    await stack.up(program({ ...reserved, maxCapacity: 5 }));
    await stack.expectQuiet(program({ ...reserved, maxCapacity: 5 }));
  });
});
