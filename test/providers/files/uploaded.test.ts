import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DirectStack, emulated, UNKNOWN } from "../../direct/index.js";
import { temporaryFolder } from "../../engine/index.js";

const service = emulated();
const folder = temporaryFolder();
const PATH = "/Shared/code";
const IMPORT = "POST /api/2.0/workspace/import";
const MIB = 1024 * 1024;

const declaring = (type) => (args, options?) => (declare) => declare(type, "code", { path: PATH, ...args }, options);
const notebook = declaring("Notebook");
const file = declaring("WorkspaceFile");
const text = () => service.objectAt(PATH).content.toString();
const jupyter = (source, more = {}) => JSON.stringify({ cells: [{ cell_type: "code", source }], ...more });

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function ofSize(name, bytes) {
  truncateSync(saved(name, ""), bytes);
  return join(folder, name);
}

async function deployed(program) {
  const stack = new DirectStack(service);
  await stack.up(program);
  return stack;
}

describe.each([false, true])("where the service tidies source: %s", (tidies) => {
  test.each([
    ["CRLF", "a.py", "x = 1\r\n\r\n# COMMAND ----------\r\n\r\ny = 2\r\n", "PYTHON"],
    ["a byte-order mark before its header", "a.sql", "\ufeff-- Databricks notebook source\r\nSELECT 'é'\r\n", "SQL"],
    ["spaces and blank lines at the end", "a.scala", "val x = 1  \nval y = 2\n\n\n", "SCALA"],
    ["nothing in it", "a.R", "", "R"],
    ["Jupyter cells and a byte-order mark", "a.ipynb", `\ufeff${jupyter(["x = 1\r\n", "y = 2"])}\r\n`, "PYTHON"],
  ])("a notebook with %s is quiet after a deploy, and after a run", async (_case, name, content, language) => {
    service.switches.notebookSourceTidied = tidies;
    const program = notebook({ source: saved(name, content) });
    const stack = await deployed(program);
    await stack.expectQuiet(program);
    service.objectAt(PATH).run();
    await stack.expectQuiet(program);

    expect(service.objectAt(PATH).details).toMatchObject({ object_type: "NOTEBOOK", language });
    expect(text().match(/Databricks notebook source|\ufeff/g)).toHaveLength(1);
  });
});

test("a notebook checked out on Windows and on Linux is the same notebook", async () => {
  const stack = await deployed(notebook({ source: saved("a.py", "\ufeffx = 1\r\ny = 2\r\n") }));
  await stack.expectQuiet(notebook({ source: saved("a.py", "x = 1\ny = 2\n") }));
});

test("a file is uploaded byte for byte, even one that looks like a notebook", async () => {
  const bytes = Buffer.concat([Buffer.from("\ufeff# Databricks notebook source\r\n"), Buffer.from([0, 255, 13])]);
  const program = file({ source: saved("a.py", bytes) });
  const stack = await deployed(program);

  expect(service.objectAt(PATH)).toMatchObject({ content: bytes, details: { object_type: "FILE" } });
  expect(stack.resource("code").outputs.contentHash).toBe(createHash("sha256").update(bytes).digest("hex"));
  await stack.expectQuiet(program);
});

describe.each([
  ["Notebook", (args, options?) => notebook({ language: "PYTHON", ...args }, options)],
  ["WorkspaceFile", file],
])("%s", (type, program) => {
  test("a changed local file is uploaded in place", async () => {
    const source = saved("a.py", "one");
    const stack = await deployed(program({ source }));
    const { id } = service.objectAt(PATH);
    saved("a.py", "two");

    expect(await stack.up(program({ source }))).toMatchObject({ changes: { code: "update" }, writes: [IMPORT] });
    expect([service.objectAt(PATH).id, text()]).toEqual([id, expect.stringMatching(/two$/)]);
  });

  test("the same text from another file, or as content, is not uploaded again", async () => {
    const stack = await deployed(program({ source: saved("a.py", "one") }));
    expect(await stack.up(program({ source: saved("b.py", "one") }))).toMatchObject({ requests: [] });
    expect(await stack.up(program({ content: "one" }))).toMatchObject({ requests: [] });
  });

  test("state holds no content, also after a failure", async () => {
    const stack = await deployed(program({ content: "first draft" }));
    service.inject({ path: /import$/, fault: { status: 400 } });
    await stack.failing.up(program({ content: "second draft" }));
    expect(stack.stateText()).not.toContain("draft");
    await stack.up(program({ content: "second draft" }));
    expect(stack.stateText()).not.toContain("draft");
  });

  test("an edit in the workspace is drift, which the next deploy overwrites", async () => {
    const stack = await deployed(program({ content: "mine" }));
    service.objectAt(PATH).edit("theirs");

    expect((await stack.refresh()).warnings).toEqual([
      expect.stringContaining(`${type} "code" has drifted: contentHash`),
    ]);
    expect(await stack.up(program({ content: "mine" }))).toMatchObject({ writes: [IMPORT] });
    expect(text()).toMatch(/mine$/);
  });

  test("copying an edit from the workspace into the program uploads nothing", async () => {
    const stack = await deployed(program({ content: "mine" }));
    service.objectAt(PATH).edit("theirs");

    expect(await stack.up(program({ content: "theirs" }), { refresh: true })).toMatchObject({ writes: [] });
    await stack.expectQuiet(program({ content: "theirs" }));
  });

  test("ignoreChanges on source leaves edits on both sides alone", async () => {
    const seeded = program({ source: saved("a.py", "seed") }, { ignoreChanges: ["source"] });
    const stack = await deployed(seeded);
    service.objectAt(PATH).edit("theirs");
    saved("a.py", "another seed");
    await stack.expectQuiet(seeded);
  });

  test("what someone else has at the path is overwritten only by adopting it", async () => {
    service[type === "Notebook" ? "addNotebook" : "addFile"](PATH, "theirs");
    const stack = new DirectStack(service);

    expect(await stack.failing.up(program({ content: "mine" }))).toMatchObject({
      errors: [expect.stringContaining('ifExists: "adopt"')],
      writes: [],
    });
    expect(await stack.up(program({ content: "theirs", ifExists: "adopt" }))).toMatchObject({ writes: [] });
    await stack.expectQuiet(program({ content: "theirs", ifExists: "adopt" }));
    stack.forget("code");
    expect(await stack.up(program({ content: "mine", ifExists: "adopt" }))).toMatchObject({ writes: [IMPORT] });
  });

  test("a directory at the path is not adopted", async () => {
    service.addDirectory(PATH);
    const { errors } = await new DirectStack(service).failing.up(program({ content: "", ifExists: "adopt" }));
    expect(errors).toEqual([expect.stringContaining("a directory is at its path")]);
  });

  test("a path with quotes, spaces and other scripts stays text, and its parents are made", async () => {
    const path = `/Données "2030"/a&b=c #1 + 50%/日本語's?`;
    const stack = await deployed(program({ path, content: "x" }));
    expect(service.paths().at(-1)).toBe(path);
    await stack.expectQuiet(program({ path, content: "x" }));
    await stack.destroy();
    expect(service.paths()).not.toContain(path);
  });
});

test("two resources cannot manage one path", async () => {
  const args = { path: PATH, content: "", ifExists: "adopt" };
  const { errors } = await new DirectStack(service).failing.up((declare) =>
    Promise.all([declare("WorkspaceFile", "a", args), declare("WorkspaceFile", "b", args)]),
  );
  expect(errors).toEqual([expect.stringContaining("Declare it once")]);
});

test("files that need the same missing parent make it once", async () => {
  const { writes } = await new DirectStack(service).up((declare) =>
    Promise.all([..."abcde"].map((name) => declare("WorkspaceFile", name, { path: `/lib/${name}`, content: name }))),
  );
  expect(writes.filter((write) => write.endsWith("mkdirs"))).toHaveLength(1);
  expect(service.paths()).toHaveLength(6);
});

test("a file too large to read back is quiet, and an edit of it is still drift", async () => {
  const program = file({ source: ofSize("big.whl", 10 * MIB + 1) });
  const stack = await deployed(program);
  await stack.expectQuiet(program);
  service.objectAt(PATH).edit(Buffer.alloc(10 * MIB + 1, 1));

  expect(await stack.up(program, { refresh: true })).toMatchObject({ writes: [IMPORT] });
});

test("a notebook that someone has grown past the limit of an export is drift, not an error", async () => {
  const stack = await deployed(notebook({ content: "x", language: "R" }));
  service.objectAt(PATH).edit("x".repeat(10 * MIB));
  expect((await stack.refresh()).warnings).toEqual([expect.stringContaining("has drifted")]);
});

test("a local file that changes in the middle of a deploy is not uploaded under the old hash", async () => {
  const source = saved("a.txt", "one");
  service.inject({ path: /get-status$/, fault: { before: () => saved("a.txt", "two") } });
  expect(await new DirectStack(service).failing.up(file({ source }))).toMatchObject({
    errors: [expect.stringContaining("source changed while the deploy was running")],
    writes: [],
  });
});

test.each([
  ["file", () => file({ source: ofSize("huge", 500 * MIB + 1) }), "limit of 500 MiB"],
  ["notebook", () => notebook({ source: ofSize("huge.py", 10 * MIB + 1) }), "limit of 10 MiB"],
])("preview warns of a %s past the documented limit", async (_case, program, warning) => {
  expect((await new DirectStack(service).preview(program())).warnings).toEqual([expect.stringContaining(warning)]);
});

(process.platform === "win32" ? test.skip : test)("a named pipe as source is refused, and is not opened", async () => {
  const source = join(folder, "pipe");
  execFileSync("mkfifo", [source]);
  const { errors } = await new DirectStack(service).failing.preview(file({ source }));
  expect(errors).toEqual([expect.stringContaining("source is not a file")]);
});

test.each(["WorkspaceFile", "Directory"])("a %s whose path starts /Workspace/Workspace is quiet", async (type) => {
  const program = declaring(type)({
    path: `/Workspace/Workspace${PATH}`,
    ...(type !== "Directory" && { content: "" }),
  });
  await (await deployed(program)).expectQuiet(program);
  expect(service.paths()).toEqual([PATH]);
});

describe("reading back", () => {
  const exportsIn = ({ requests }) => requests.filter(({ path }) => path.endsWith("/export"));

  test.each([
    ["file", file],
    ["notebook", (args) => notebook({ language: "R", ...args })],
  ])("an update fetches a %s as raw bytes, once before the upload and once after", async (_case, program) => {
    const stack = await deployed(program({ content: "one" }));
    const fetched = exportsIn(await stack.up(program({ content: "two" })));
    expect(fetched.map(({ query }) => query.direct_download)).toEqual(["true", "true"]);
  });

  test("a gateway's web page does not pass for the content", async () => {
    const stack = await deployed(file({ content: "one" }));
    service.inject({ path: /export$/, times: Infinity, fault: "htmlPage" });
    expect((await stack.failing.refresh()).errors).toEqual([expect.stringContaining("a web page came")]);
  });

  test("a file that keeps its old bytes after an upload is not reported as updated", async () => {
    const stack = await deployed(file({ content: "one" }));
    service.inject({ path: /import$/, fault: { after: () => service.objectAt(PATH).edit("one") } });
    const { errors } = await stack.failing.up(file({ content: "two" }));
    expect(errors).toEqual([expect.stringContaining("still shows the old value")]);
    await stack.up(file({ content: "two" }));
    expect(text()).toBe("two");
  });

  test("a change that the service tidies away, and a move to Jupyter, are not failed updates", async () => {
    service.switches.notebookSourceTidied = true;
    const stack = await deployed(notebook({ content: "x = 1\ny = 2", language: "PYTHON" }));
    expect((await stack.up(notebook({ content: "x = 1  \ny = 2", language: "PYTHON" }))).warnings).toEqual([]);
    expect((await stack.up(notebook({ content: jupyter("x = 1"), format: "JUPYTER" }))).warnings).toEqual([]);
  });
});

test("a source that is not known yet passes the preview as an update", async () => {
  const stack = await deployed(notebook({ source: saved("a.py", "one") }));
  expect(await stack.preview(notebook({ source: UNKNOWN }))).toMatchObject({
    changes: { code: "update" },
    warnings: [],
  });
});

test.each([
  ["no content", () => file({}), "needs one of source or content"],
  ["two contents", () => file({ source: UNKNOWN, content: "" }), "has source and content"],
  ["contentBase64", () => file({ contentBase64: "eA==" }), "Give the text itself as content"],
  ["a path with no name", () => file({ path: "/Shared/", content: "" }), "path names a directory"],
  ["a missing file", () => file({ source: join(folder, "absent") }), /source cannot be read .*no such file.*absent/],
  ["a folder as source", () => file({ source: folder }), "source is not a file"],
  ["a notebook too large to hold", () => notebook({ source: ofSize("huge.py", 256 * MIB + 1) }), "over 256 MiB"],
  ["no language", () => notebook({ content: "x" }), "language is required"],
  ["an unknown language", () => notebook({ content: "x", language: "JAVA" }), '"PYTHON", "SQL", "SCALA" or "R"'],
  ["an archive", () => notebook({ source: "all.dbc" }), "Export the notebook as source"],
  ["UTF-16", () => notebook({ source: saved("a.py", Buffer.from("\ufeffx", "utf16le")) }), "source is not UTF-8"],
  ["broken Jupyter JSON", () => notebook({ source: saved("a.ipynb", "{") }), "source is not a Jupyter notebook"],
])("%s is refused at preview", async (_case, program, fault) => {
  const { errors, requests } = await new DirectStack(service).failing.preview(program());
  expect({ errors, requests }).toEqual({ errors: [expect.stringMatching(fault)], requests: [] });
});
