import * as pulumi from "@pulumi/pulumi";
import { join } from "node:path";
import { type ClusterArgs, Notebook, SecretScope, WorkspaceFile } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { ETL } from "../providers/compute/setting.js";
import { cluster } from "./compute/setting.js";

const service = emulated({ clock: "real" });

const team = (options?: pulumi.ComponentResourceOptions) =>
  new pulumi.ComponentResource("test:index:Team", "team", {}, options);

test("options from a component's transformations hold as if they were given directly", async () => {
  const { id } = service.addCluster(ETL);
  const program = (args: ClusterArgs) => () => {
    const added = { import: id, ignoreChanges: ["numWorkers"], customTimeouts: { update: "1s" } };
    const transformations: pulumi.ResourceTransformation[] = [
      ({ name, props, opts }) => (name === "etl" ? { props, opts: { ...opts, ...added } } : undefined),
    ];
    cluster("etl", args, { parent: team({ transformations }) });
  };
  const stack = await newStack(service);
  expect((await stack.up(program({}))).writes).toEqual([]);

  service.cluster("etl").edit({ num_workers: 7 });
  service.durations.clusterRestart = service.durations.clusterStart = 600_000;
  const { errors } = await stack.failing.up(program({ sparkConf: { a: "1" } }), { refresh: true });

  expect(errors.join()).toContain("raise customTimeouts");
  expect(service.cluster(id).details).toMatchObject({ num_workers: 7, spark_conf: { a: "1" } });
});

test('ignoreChanges: ["*"] is honoured when it is added, and with content that state does not keep', async () => {
  const all = { ignoreChanges: ["*"] };
  const program =
    (text: string, options = {}) =>
    () => {
      cluster("etl", { sparkConf: { a: text } }, options);
      new WorkspaceFile("setup", { path: "/etl/setup.sh", content: text }, all);
    };
  const stack = await newStack(service);
  await stack.up(program("first"));
  service.cluster("etl").edit({ num_workers: 7 });
  service.objectAt("/etl/setup.sh").edit("by hand");

  expect((await stack.up(program("second", all), { refresh: true })).writes).toEqual([]);
  await stack.expectQuiet(program("third", all));
});

test("resources that move into a component show no change, and are still refreshed, replaced and destroyed", async () => {
  const program = (isMoved: boolean) => () => {
    const parent = isMoved ? team() : undefined;
    const alias = (name: string) => ({ parent, aliases: isMoved ? [{ name, parent: pulumi.rootStackResource }] : [] });
    new SecretScope("app", {}, alias("app"));
    new Notebook(
      isMoved ? "team-report" : "report",
      { path: "/report", content: "", language: "SQL" },
      alias("report"),
    );
  };
  const stack = await newStack(service);
  await stack.up(program(false));

  expect((await stack.up(program(true))).changes).toEqual({ team: "create" });

  service.objectAt("/report").edit("SELECT 1");
  const { changes, warnings } = await stack.up(program(true), { refresh: true, replace: "app" });
  expect(changes).toEqual({ app: "replace", "team-report": "update" });
  expect(warnings).toContainEqual(expect.stringContaining('Notebook "team-report" has drifted'));
  await stack.destroy();
  expect([service.secretScopes(), service.paths()]).toEqual([[], []]);
});

test("a child of a renamed component is known by the alias that it inherits", async () => {
  const program = (name: string) => () => {
    const outer = new pulumi.ComponentResource(
      "test:index:Team",
      name,
      {},
      { aliases: name === "old" ? [] : [{ name: "old" }] },
    );
    const parent = new pulumi.ComponentResource("test:index:App", `${name}-app`, {}, { parent: outer });
    new SecretScope(`${name}-app-scope`, { name: "app", ifExists: "adopt" }, { parent, replacementTrigger: name });
  };
  const stack = await newStack(service);
  await stack.up(program("old"));

  expect((await stack.up(program("new"))).writes).toEqual([
    "POST /api/2.0/secrets/scopes/delete",
    "POST /api/2.0/secrets/scopes/create",
  ]);
});

test("a saved plan holds where a path is not known in its preview", async () => {
  const program = (content: string) => () => {
    const setup = new WorkspaceFile("setup", { path: "/setup.sh", content });
    new Notebook("report", { path: setup.objectId.apply(() => "/report"), content: "", language: "SQL" });
  };
  const [stack, env] = [await newStack(service), { PULUMI_EXPERIMENTAL: "true" }];
  await stack.up(program("first"));
  const plan = join(stack.home, "plan.json");

  await stack.preview(program("second"), { env, args: [`--save-plan=${plan}`] });

  expect((await stack.up(program("second"), { env, args: [`--plan=${plan}`] })).changes).toEqual({ setup: "update" });
});
