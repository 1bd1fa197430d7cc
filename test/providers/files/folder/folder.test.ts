import _ from "lodash";
import { DirectStack, emulated, type Result } from "../../../direct/index.js";
import { contents, DELETE, folder, foldersOn, ROOT, tree } from "./setting.js";

const service = emulated();
const { at, deployed, refuse } = foldersOn(service);

test("calls: one a file at first, one a directory for a refresh, and one write for a changed file", async () => {
  const files = Object.fromEntries(_.times(90, (index) => [`d${index % 3}/f${index}.py`, `x = ${index}`]));
  const { stack, program, source, first } = await deployed(files);
  const calls = ({ requests }: Result) => _.countBy(requests, ({ path }) => path.split("/").at(-1));
  expect(calls(first)).toEqual({ import: 90, mkdirs: 4, list: 4, "get-status": 3 });
  expect(calls(await stack.expectQuiet(program))).toEqual({ list: 4, "get-status": 1 });

  tree({ "d1/f1.py": "x = -1" }, source);
  expect(calls(await stack.up(program))).toEqual({ import: 1, list: 5, "get-status": 1 });
});

test("preview counts what is added, changed and removed, and names the first few", async () => {
  const { stack, program, source } = await deployed({ a: "", b: "", c: "" });
  tree({ a: "1", b: null, ...Object.fromEntries(_.times(7, (index) => [`n${index}`, ""])) }, source);
  const { warnings, changes, requests } = await stack.preview(program);
  expect({ changes, requests }).toEqual({ changes: { code: "update", "code cleanup": "replace" }, requests: [] });
  expect(warnings[0]).toBe(
    'WorkspaceFolder "code" adds 7 files ("n0", "n1", "n2", "n3", "n4" and 2 more), changes 1 file ("a") and removes 1 file ("b").',
  );
});

describe("removal", () => {
  test("takes only what was uploaded, with the directories that this leaves empty", async () => {
    const { stack, program, source } = await deployed({ keep: "", "a/b/c": "", "shared/ours": "", redone: "" });
    service.addFile(`${ROOT}/shared/theirs`);
    service.addDirectory(`${ROOT}/empty`);
    at("redone").delete();
    service.addFile(`${ROOT}/redone`, "theirs");
    tree({ a: null, shared: null, redone: null }, source);

    await stack.up(program);
    expect(contents(service)).toEqual(["empty/", "keep", "redone", "shared/", "shared/theirs"]);
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(contents(service)).toEqual(["empty/", "redone", "shared/", "shared/theirs"]);
  });

  test.each(["goes on", "goes back", "is destroyed"])(
    "waits for a deploy that succeeds, if the program then %s",
    async (then) => {
      const { stack, program, source } = await deployed({ keep: "", v1: "1" });
      tree({ v1: null, v2: "2" }, source);
      await stack.failing.up((declare) => program(declare).then(() => Promise.reject(new Error("A job failed."))));
      expect(contents(service)).toEqual(["keep", "v1", "v2"]);

      if (then === "goes back") tree({ v1: "1", v2: null }, source);
      await (then === "is destroyed" ? stack.destroy() : stack.up(program, { refresh: true }));
      expect(contents(service)).toEqual({ "goes on": ["keep", "v2"], "goes back": ["keep", "v1"] }[then] ?? []);
    },
  );

  test("is made up for after --target left the companion out, or a delete failed", async () => {
    const { stack, program, source } = await deployed({ keep: "", "d/old": "" });
    tree({ d: null }, source);
    expect(await stack.up(program, { target: "code" })).toMatchObject({ writes: [] });
    refuse("delete", 1);
    await stack.failing.up(program);
    expect(await stack.up(program)).toMatchObject({ writes: [DELETE] });
    expect(contents(service)).toEqual(["keep"]);
  });

  test("leaves all of a folder that is retained", async () => {
    const stack = new DirectStack(service);
    await stack.up(folder({ source: tree({ a: "" }) }, { retainOnDelete: true }));
    expect(await stack.destroy()).toMatchObject({ requests: [] });
  });

  test("follows exclude, and a dropped include", async () => {
    const { stack, source } = await deployed(
      { ".gitignore": "dist", "dist/a.whl": "", a: "" },
      { include: ["dist/*"] },
    );
    expect(contents(service)).toEqual([".gitignore", "a", "dist/", "dist/a.whl"]);
    await stack.up(folder({ source, exclude: [".gitignore"] }));
    expect(contents(service)).toEqual(["a"]);
  });
});
