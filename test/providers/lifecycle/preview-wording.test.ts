import { type Declare, DirectStack, emulated, secret, UNKNOWN } from "../../direct/index.js";
import { deployed } from "../access/setting.js";
import { ETL, etl } from "../compute/setting.js";
import { SPEC, task } from "../jobs/setting.js";

const service = emulated();
const PUT_BACK = "A deploy puts back what is declared. To keep a change, declare it or use ignoreChanges.";
const upTo = (maxValue: number) => ({ "autoscale.max_workers": { type: "range", maxValue } });

describe("a warning of drift", () => {
  test("gives a live number or known word once in a run, and never free text; state holds none of them", async () => {
    const program = etl({ runtimeEngine: "STANDARD", sparkConf: { owner: "ada" }, restartPolicy: "defer" });
    const stack = await deployed(service, program);
    service
      .cluster("etl")
      .edit({ autotermination_minutes: 4321, runtime_engine: "PHOTON", spark_conf: { owner: "grace" } });

    const { warnings } = await stack.up(program, { refresh: true });

    expect(warnings.filter((text) => text.includes("has drifted"))).toEqual([
      `Cluster "etl" has drifted: autoterminationMinutes (now 4321), runtimeEngine (now "PHOTON") and sparkConf.owner. ${PUT_BACK}`,
    ]);
    expect(stack.stateText()).not.toMatch(/\b4321\b|PHOTON|grace/);
  });

  test("gives no value at a secret path", async () => {
    const stack = await deployed(service, etl({ autoterminationMinutes: secret(20) }));
    service.cluster("etl").edit({ autotermination_minutes: 4321 });

    expect((await stack.refresh()).warnings).toEqual([
      `Cluster "etl" has drifted: autoterminationMinutes. ${PUT_BACK}`,
    ]);
  });

  test("names the rules of a policy", async () => {
    const stack = await deployed(service, (declare) => declare("ClusterPolicy", "small", { definition: upTo(50) }));
    service.policy("small").edit({ definition: JSON.stringify({ ...upTo(5000), num_workers: { type: "forbidden" } }) });

    expect((await stack.refresh()).warnings).toEqual([
      `ClusterPolicy "small" has drifted: definition["autoscale.max_workers"].maxValue (now 5000) and definition.num_workers. ${PUT_BACK}`,
    ]);
  });
});

describe("an adoption", () => {
  test("by id is named in preview, and the deploy says that nothing changed", async () => {
    const { id } = service.addCluster(ETL);
    const stack = new DirectStack(service);

    expect((await stack.preview(etl({}, { import: id }))).infos).toEqual([
      `Cluster "etl" adopts ${id}, and makes nothing.`,
    ]);
    expect((await stack.up(etl({}, { import: id }))).infos).toContain(`Cluster "etl" adopted ${id} as it was.`);
    expect((await stack.preview(etl({}, { import: id }))).infos).toEqual([]);
  });

  test("by name may happen, and the deploy says what it changed", async () => {
    const { id } = service.addCluster(ETL);
    const [stack, program] = [new DirectStack(service), etl({ ifExists: "adopt", isPinned: true })];

    expect((await stack.preview(program)).infos).toEqual([
      'Cluster "etl" may adopt an object that has its name already.',
    ]);
    expect((await stack.up(program)).infos).toContain(`Cluster "etl" adopted ${id}, and changed isPinned.`);
  });
});

describe("turning exclusive on", () => {
  const job = (exclusive?: boolean) => (declare: Declare) =>
    declare("Job", "etl", { tasks: [task("load")], exclusive });

  test("names each thing that will go after a refresh, and otherwise warns that some may", async () => {
    const stack = await deployed(service, job());
    expect((await stack.preview(job(true), { refresh: true })).warnings).toEqual([]);
    for (const key of ["audit", "report"]) service.job("etl").editTask(key, { notebook_task: { notebook_path: "/x" } });

    expect((await stack.preview(job(true))).warnings).toEqual([
      'Job "etl" may remove tasks that others added, as exclusive is set. Preview with --refresh to see them.',
    ]);
    expect((await stack.preview(job(true), { refresh: true })).warnings.toSorted()).toEqual([
      'Job "etl" will remove tasks.audit, which someone else added, as exclusive is set.',
      'Job "etl" will remove tasks.report, which someone else added, as exclusive is set.',
    ]);
  });

  test("does not name what another resource declares", async () => {
    const [ada, grace] = ["ada@example.com", "grace@example.com"].map((name) => service.addUser(name).id);
    const team = service.addGroup("team");
    const program = (exclusive: boolean) => (declare: Declare) =>
      Promise.all([
        declare("GroupMembers", "ours", { groupId: team.id, memberIds: [], exclusive }),
        declare("GroupMembers", "theirs", { groupId: team.id, memberIds: [ada] }),
      ]);
    const stack = await deployed(service, program(false));
    team.addMembers(service.user(grace));

    expect((await stack.preview(program(true), { refresh: true })).warnings).toEqual([
      `GroupMembers "ours" will remove memberIds["${grace}"] ("grace@example.com"), which someone else added, as exclusive is set.`,
    ]);
  });

  test("does not promise to remove what the deploying identity may need", async () => {
    const program = (exclusive: boolean) => (declare: Declare) =>
      declare("GroupMembers", "admins", { groupId: service.group("admins").id, memberIds: [], exclusive });
    const stack = await deployed(service, program(false));

    expect((await stack.preview(program(true), { refresh: true })).warnings).toContainEqual(
      expect.stringMatching(/deployer@example.com.*, unless the deploying identity needs it\.$/),
    );
  });

  test.each([false, true])("on another parent names nothing of the old one, and warns (was %s)", async (was) => {
    const [old, next] = [service.addGroup("old"), service.addGroup("next")];
    const program = (groupId: string, exclusive: boolean) => (declare: Declare) =>
      declare("GroupMembers", "team", { groupId, memberIds: [], exclusive });
    const stack = await deployed(service, program(old.id, was));
    old.addMembers(service.addUser("ada@example.com"));

    const { warnings } = await stack.preview(program(next.id, true), { refresh: true });

    expect(warnings.filter((text) => text.includes("exclusive"))).toEqual([
      'GroupMembers "team" may remove memberIds that others added, as exclusive is set.',
    ]);
  });

  test("from the start warns on what exists already, and not on what is new", async () => {
    const members = (groupId: string) => (declare: Declare) =>
      declare("GroupMembers", "team", { groupId, memberIds: [], exclusive: true });
    const stack = new DirectStack(service);

    expect((await stack.preview(members("7"))).warnings).toEqual([
      'GroupMembers "team" may remove memberIds that others added, as exclusive is set.',
    ]);
    expect((await stack.preview(members(UNKNOWN))).warnings).toEqual([]);
    expect((await stack.preview(job(true))).warnings).toEqual([]);
  });
});

test("a renamed group is not said to lose its tokens, and keeps token use", async () => {
  const program = (displayName: string) => async (declare: Declare) => {
    await declare("Group", "team", { displayName });
    const accessControls = [{ groupName: displayName, permissionLevel: "CAN_USE" }];
    await declare("Permissions", "tokens", { authorization: "tokens", accessControls });
  };
  const stack = await deployed(service, program("data"));

  expect((await stack.preview(program("analytics"))).warnings).toEqual([]);
  await stack.up(program("analytics"));
  expect(service.grantsOn("authorization", "tokens").levels).toMatchObject({ analytics: "CAN_USE" });
});

describe("a policy of the program", () => {
  const size = (maxWorkers: number) => ({ numWorkers: undefined, autoscale: { minWorkers: 1, maxWorkers } });
  const program = (limit: number, maxWorkers: number) => async (declare: Declare) => {
    const { id: policyId } = await declare("ClusterPolicy", "small", { definition: upTo(limit) });
    await etl({ policyId, ...size(maxWorkers) })(declare);
    await declare("Job", "nightly", {
      tasks: [task("load", { newCluster: { ...SPEC, policyId, ...size(maxWorkers) } })],
    });
  };
  const fault = 'autoscale.maxWorkers must be at most 8 (rule "autoscale.max_workers")';

  test("is held against a changed cluster, a job's too, with no call", async () => {
    const stack = await deployed(service, program(8, 8));

    expect(await stack.preview(program(8, 9))).toMatchObject({
      requests: [],
      warnings: [
        `Cluster "etl" breaks ClusterPolicy "small": ${fault}. Change one of the two.`,
        `Job "nightly" breaks ClusterPolicy "small": tasks[0].newCluster.${fault}. Change one of the two.`,
      ],
    });
  });

  test("names no key of a secret map", async () => {
    const program = (sparkConf?: unknown) => async (declare: Declare) => {
      const definition = { "spark_conf.*": { type: "forbidden" } };
      await etl({ policyId: (await declare("ClusterPolicy", "small", { definition })).id, sparkConf })(declare);
    };
    const stack = await deployed(service, program());

    expect((await stack.preview(program(secret({ hidden: "value" })))).warnings).toContain(
      'Cluster "etl" breaks ClusterPolicy "small": sparkConf does not comply (rule "spark_conf.*"). Change one of the two.',
    );
  });

  test("names what it outlaws when it is tightened, and is then quiet", async () => {
    const stack = await deployed(service, program(10, 9));

    expect((await stack.up(program(8, 9))).warnings).toEqual([
      `ClusterPolicy "small" outlaws Cluster "etl", whose next edit may fail: ${fault}.`,
      `ClusterPolicy "small" outlaws Job "nightly", whose next edit may fail: tasks[0].newCluster.${fault}.`,
    ]);
    await stack.expectQuiet(program(8, 9));
  });
});

describe("turning exclusive on in Unity Catalog", () => {
  const service = emulated({ metastore: true });

  test("does not promise to remove a privilege that a deployer may need", async () => {
    for (const name of ["ours", "theirs"]) service.accountIdentities.addGroup(name);
    const program = (exclusive: boolean) => async (declare: Declare) => {
      await declare("Catalog", "sales", {});
      await declare("Grants", "sales", {
        catalog: "sales",
        grants: [{ principal: "ours", privileges: ["BROWSE"] }],
        exclusive,
      });
    };
    const stack = await deployed(service, program(false));
    await deployed(service, (declare) =>
      declare("Grants", "other", {
        catalog: "sales",
        grants: [{ principal: "theirs", privileges: ["BROWSE", "MANAGE"] }],
      }),
    );

    expect((await stack.preview(program(true), { refresh: true })).warnings.toSorted()).toEqual([
      expect.stringMatching(/theirs BROWSE.*is set\.$/),
      expect.stringMatching(/theirs MANAGE.*needs it\.$/),
    ]);
  });
});
