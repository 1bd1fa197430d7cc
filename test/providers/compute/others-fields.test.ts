import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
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

  test("a pool's edit keeps its declared capacity reservation", async () => {
    const reserved = { azureAttributes: { capacityReservationGroup: "/subscriptions/s/crg" } };
    const stack = new DirectStack(azure);
    await stack.up(program(reserved));
    await stack.up(program({ ...reserved, maxCapacity: 5 }));
    await stack.expectQuiet(program({ ...reserved, maxCapacity: 5 }));
  });
});
