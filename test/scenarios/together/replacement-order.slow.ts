import * as pulumi from "@pulumi/pulumi";
import { Directory, InstancePool, Job, Notebook, WorkspaceFile } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { ETL } from "../../providers/compute/setting.js";

const service = emulated({ clock: "real" });

test("a new wheel is uploaded, the job moves to it, and only then does the old one go", async () => {
  const program = (version: string) => () => {
    const wheel = new WorkspaceFile("wheel", { path: `/etl/app-${version}.whl`, content: version });
    const task = { taskKey: "load", existingClusterId, notebookTask: { notebookPath: "/etl/load" } };
    new Job("etl", { tasks: [{ ...task, libraries: [{ whl: wheel.workspacePath }] }] });
  };
  const existingClusterId = service.addCluster(ETL).id;
  const stack = await newStack(service);
  await stack.up(program("1.0"));

  expect((await stack.up(program("1.1"))).writes).toEqual([
    "POST /api/2.0/workspace/import",
    "POST /api/2.2/jobs/reset",
    "POST /api/2.0/workspace/delete",
  ]);

  // A release that fails half-way leaves the job its wheel, and can be rolled back.
  service.inject({ path: /jobs\/reset/, fault: { status: 400 } });
  await stack.failing.up(program("1.2"));
  expect(service.paths()).toEqual(["/etl", "/etl/app-1.1.whl", "/etl/app-1.2.whl"]);
  await stack.up(program("1.1"));
  expect(service.paths()).toEqual(["/etl", "/etl/app-1.1.whl"]);
});

test("a pool that is retained is not replaced under its name, and undoing the change is a way out", async () => {
  const own = (nodeTypeId: string) => void new InstancePool("own", { nodeTypeId }, { retainOnDelete: true });
  const inherited = (nodeTypeId: string) => {
    const parent = new pulumi.ComponentResource("test:index:Team", "team", {}, { retainOnDelete: true });
    new InstancePool("inherited", { nodeTypeId }, { parent });
  };
  const program = (first: string, second: string) => () => (own(first), inherited(second));
  const [SMALL, LARGE] = ["i3.xlarge", "m5d.large"];
  const stack = await newStack(service);
  await stack.up(program(SMALL, SMALL));
  const { id } = service.pool("inherited");

  expect((await stack.failing.preview(program(LARGE, SMALL))).errors.join()).toMatch(
    /With retainOnDelete the old one would stay.*Undo that change, give it another name as well/,
  );
  expect((await stack.failing.up(program(SMALL, LARGE))).errors.join()).toContain("Undo the change and deploy");

  expect((await stack.up(program(SMALL, SMALL))).writes).toEqual([]);
  expect(stack.resource("inherited").id).toBe(id);
});

test.each([false, true])("a path that changes only in case leaves one object (case ignored: %s)", async (isIgnored) => {
  service.switches.pathsIgnoreCase = isIgnored;
  const program = (name: string) => () => {
    new Directory("team", { path: `/${name}` });
    new Notebook("moved", { path: `/moved/${name}`, content: "SELECT 1", language: "SQL" });
    new WorkspaceFile(name, { path: `/renamed/${name}`, content: "true", ifExists: "adopt" });
  };
  const stack = await newStack(service);
  await stack.up(program("Report"));

  await stack.up(program("report"));

  const paths = ["/moved", "/moved/report", "/renamed", "/renamed/report", "/report"];
  expect(
    service
      .paths()
      .map((path) => (isIgnored ? path.toLowerCase() : path))
      .sort(),
  ).toEqual(paths);
});
