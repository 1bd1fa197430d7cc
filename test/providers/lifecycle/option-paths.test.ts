import { UNKNOWN } from "../../../src/diff/index.js";
import { DirectStack, emulated } from "../../direct/index.js";
import { etl as cluster } from "../compute/setting.js";
import { etl as job, SPEC, task, tasksIn } from "../jobs/setting.js";

const service = emulated();
let stack: DirectStack;
beforeEach(() => void (stack = new DirectStack(service)));

describe("ignoreChanges", () => {
  test.each(["extra", "extra.*", "extra.spark_conf"])("of %s spares the typed keys of the same map", async (path) => {
    const args = { sparkConf: { typed: "1" }, extra: { spark_conf: { passed: "1" } } };
    const program = cluster(args, { ignoreChanges: [path] });
    await stack.up(program);
    service.cluster("etl").edit({ spark_conf: { typed: "by hand", passed: "by hand" } });

    await stack.up(program, { refresh: true });

    expect(service.cluster("etl").details.spark_conf).toEqual({ typed: "1", passed: "by hand" });
    await stack.expectQuiet(program);
  });

  test.each([
    ["tasks[0].extra", [99, 1, 1]],
    ["tasks[*].extra", [99, 99, 1]],
  ])("of %s covers those tasks alone, and no typed field", async (path, retries) => {
    const extra = { max_retries: 1 };
    const tasks = [task("a", { extra }), task("b", { extra }), task("c", { maxRetries: 1 })];
    const program = job({ tasks }, { ignoreChanges: [path] });
    await stack.up(program);
    const live = service.job("etl");
    live.edit({ tasks: live.settings.tasks.map((each) => ({ ...each, max_retries: 99 })) });

    await stack.up(program, { refresh: true });

    const { a, b, c } = tasksIn(live.settings);
    expect([a, b, c].map((each) => each.max_retries)).toEqual(retries);
  });

  test("of the extra of every task's cluster follows tasks that change places", async () => {
    const options = { ignoreChanges: ["tasks[*].newCluster.extra"] };
    const passing = (extra: object) => task("a", { newCluster: { ...SPEC, extra } });
    const typed = (value: string) => task("b", { newCluster: { ...SPEC, sparkConf: { x: value } } });
    await stack.up(job({ tasks: [passing({ spark_conf: { x: "1" } }), typed("1")] }, options));

    await stack.up(job({ tasks: [typed("2"), passing({})] }, options));

    const { a, b } = tasksIn(service.job("etl").settings);
    expect([a, b].map((each) => each.new_cluster.spark_conf)).toEqual([{ x: "1" }, { x: "2" }]);
  });
});

describe("replaceOnChanges of extra", () => {
  const before = { sparkConf: { typed: "1" }, extra: { spark_conf: { passed: "1" } } };

  test.each([
    ["a changed value", { extra: { spark_conf: { passed: "2" } } }, "replace"],
    ["a new field that the library does not know", { extra: { ...before.extra, novelty: 1 } }, "replace"],
    ["its removal", { extra: undefined }, "replace"],
    ["a typed key beside it", { sparkConf: { typed: "2" } }, "update"],
    ["a value that moves to its typed field", { sparkConf: { typed: "1", passed: "1" }, extra: undefined }, "same"],
    ["an extra that is not known yet", { extra: UNKNOWN }, "update"],
  ])("previews %s as it should", async (_what, after, step) => {
    const options = { replaceOnChanges: ["extra"] };
    await stack.up(cluster(before, options));
    expect((await stack.preview(cluster({ ...before, ...after }, options))).steps).toEqual({ etl: step });
  });

  test("inside a task replaces for that extra alone", async () => {
    const program = (first: number, second: number) =>
      job(
        { tasks: [task("a", { extra: { max_retries: first } }), task("b", { extra: { max_retries: second } })] },
        { replaceOnChanges: ["tasks[0].extra"] },
      );
    await stack.up(program(1, 1));
    expect((await stack.preview(program(1, 2))).steps).toEqual({ etl: "update" });
    expect((await stack.preview(program(2, 1))).steps).toEqual({ etl: "replace" });
  });
});

describe("an extra that is not known yet", () => {
  const before = { sparkConf: { typed: "1" }, extra: { spark_conf: { a: "1" } } };

  test.each([{}, { replaceOnChanges: ["extra"] }])("is not said to change what it held, with %j", async (options) => {
    await stack.up(cluster(before, options));

    const { warnings } = await stack.preview(cluster({ ...before, extra: UNKNOWN }, options));

    expect(warnings.join()).toMatch(/sparkConf\.a[^;:]* is not known yet/);
    expect(warnings.join()).not.toMatch(/changed|sparkConf\.typed/);
  });

  test("hides no change of a typed field", async () => {
    await stack.up(cluster(before));
    const { warnings } = await stack.preview(cluster({ sparkConf: { typed: "2" }, extra: UNKNOWN }));
    expect(warnings).toEqual([expect.stringContaining("sparkConf.typed changed;")]);
  });
});

describe("a field that moves out of an ignored extra", () => {
  const [before, moved] = [{ extra: { spark_conf: { a: "1" } } }, { sparkConf: { a: "1" } }];

  test.each(["extra", "extra.spark_conf"])("is refused with a fix that works, under %s", async (path) => {
    await stack.up(cluster(before, { ignoreChanges: [path] }));

    const { errors } = await stack.failing.up(cluster(moved, { ignoreChanges: [path] }));

    expect(errors).toEqual([
      expect.stringContaining(`ignoreChanges keeps "${path}" as it was last deployed. Take that out`),
    ]);
    expect((await stack.up(cluster(moved))).writes).toEqual([]);
  });

  test("is not blamed on an ignoreChanges of something else", async () => {
    const options = { ignoreChanges: ["extra.custom_tags"] };
    await stack.up(cluster(before, options));
    const { errors } = await stack.failing.up(cluster({ ...before, ...moved }, options));
    expect(errors).toEqual([expect.stringContaining("Remove it there.")]);
  });
});
