import * as pulumi from "@pulumi/pulumi";
import { Job, WorkspaceFolder } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { contents, DELETE, IMPORT, notebook, ROOT, tree } from "../providers/files/folder/setting.js";

const service = emulated({ clock: "real" });
const wheel = (version: number) => `dist/etl-${version}.0-py3-none-any.whl`;
const JOB_WRITE = /jobs\/(reset|update)$/;

test("an old wheel goes only after its job has moved on to the new one", async () => {
  const source = tree({ ".gitignore": "dist/", "ingest.py": notebook("import etl"), [wheel(1)]: "one" });
  const seen: string[] = [];
  const program = (version: number, options?: pulumi.CustomResourceOptions) => () => {
    const code = new WorkspaceFolder("code", { path: ROOT, source, include: ["dist/*.whl"], exclude: [".*"] }, options);
    const whl = code.pathOf(wheel(version));
    whl.apply((path) => pulumi.runtime.isDryRun() && seen.push(path));
    new Job("nightly", {
      tasks: [
        {
          taskKey: "ingest",
          existingClusterId: cluster.id,
          notebookTask: { notebookPath: code.pathOf("ingest.py") },
          libraries: [{ whl }],
        },
      ],
    });
    return { notebookPath: code.pathOf("ingest.py") };
  };
  const spec = { cluster_name: "etl", spark_version: "15.4.x-scala2.12", node_type_id: "i3.xlarge", num_workers: 1 };
  const cluster = service.addCluster(spec, { wait: false });
  const stack = await newStack(service);
  const guarded = { protect: true };

  await stack.preview(program(1));
  const { outputs } = await stack.up(program(1, guarded));
  expect(outputs).toEqual({ notebookPath: `/Workspace${ROOT}/ingest` });

  tree({ [wheel(1)]: null, [wheel(2)]: "two" }, source);
  const mistaken = await stack.failing.preview(program(1, guarded));
  expect(mistaken.errors.join()).toContain(`names no file that the folder uploads. It has "${wheel(2)}"`);
  const { changes } = await stack.preview(program(2, guarded));
  expect(changes).toEqual({
    "WorkspaceFolder:code": "update",
    "WorkspaceFolderCleanup:code": "replace",
    nightly: "update",
  });
  expect(seen).toEqual([1, 2].map((version) => `/Workspace${ROOT}/${wheel(version)}`));

  service.inject({ path: JOB_WRITE, fault: { status: 400 } });
  await stack.failing.up(program(2, guarded), { args: ["--continue-on-error"] });
  expect(contents(service)).toEqual(["dist/", wheel(1), wheel(2), "ingest*"]);

  tree({ [wheel(2)]: null, [wheel(3)]: "three" }, source);
  const { writes } = await stack.up(program(3));
  expect(writes.slice(0, 2)).toEqual([IMPORT, expect.stringMatching(JOB_WRITE)]);
  expect(new Set(writes.slice(2))).toEqual(new Set([DELETE]));
  expect(contents(service)).toEqual(["dist/", wheel(3), "ingest*"]);

  await stack.expectQuiet(program(3));
  await stack.destroy();
  expect(service.paths()).toEqual([]);
});
