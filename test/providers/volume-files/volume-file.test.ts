import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import _ from "lodash";
import { DirectStack, emulated, type Program, type ResourceOptions, secret } from "../../direct/index.js";

const LIBS = "/Volumes/sales/raw/libs";
const WHEEL = `${LIBS}/wheels/etl.whl`;
const UPLOADS = { method: "PUT", path: /\/fs\/files\// };

const service = emulated({ metastore: true });
const folder = mkdtempSync(join(tmpdir(), "plumbline-volume-file-"));
afterAll(() => rmSync(folder, { recursive: true }));

type Parts = Partial<Record<"catalog" | "schema" | "volume" | "file", object>> & {
  /** The file gives a full path, and not the volume's resource. */
  isPlain?: boolean;
  name?: string;
  options?: ResourceOptions;
};

const project =
  ({ catalog, schema, volume, file, isPlain, name = "etl", options }: Parts = {}): Program =>
  async (declare) => {
    const sales = await declare("Catalog", "sales", catalog);
    const raw = await declare("Schema", "raw", { catalogName: sales.name, ...schema });
    const libs = declare("Volume", "libs", { catalogName: raw.catalogName, schemaName: raw.name, ...volume });
    const { fullName, id } = await libs;
    const address = isPlain
      ? { path: `/Volumes/${String(fullName).replaceAll(".", "/")}/wheels/etl.whl` }
      : { volumeName: fullName, volumeId: id, path: "wheels/etl.whl" };
    return declare("VolumeFile", name, { ...address, content: "one", ...file }, { dependsOn: [libs], ...options });
  };

async function deployed(parts?: Parts): Promise<DirectStack> {
  const stack = new DirectStack(service);
  await stack.up(project(parts));
  return stack;
}

function saved(content: string | Buffer): { source: string; content: undefined } {
  const source = join(folder, _.uniqueId());
  writeFileSync(source, content);
  return { source, content: undefined };
}

const held = () => service.volumeFiles.paths().map((path) => [path, String(service.volumeFiles.get(path).bytes)]);
const fileWrites = ({ writes }) =>
  writes
    .filter((write: string) => write.includes("/fs/"))
    .map((write: string) => write.replace("/api/2.0/fs/files", ""));

describe("content", () => {
  test("a large file arrives whole after a failed attempt, and the emulator keeps only its size and hash", async () => {
    const bytes = Buffer.alloc(9 * 2 ** 20, "0123456");
    service.inject({ ...UPLOADS, fault: "reset" });

    await deployed({ file: saved(bytes) });

    const sha256 = createHash("sha256").update(bytes).digest("hex");
    expect(_.omit(service.volumeFiles.get(WHEEL), "modifiedAt")).toEqual({ size: bytes.length, sha256 });
  });

  test("an upload that gets no answer is cut, and sent again", async () => {
    const stack = await deployed();
    service.inject({ ...UPLOADS, fault: "hangBefore" });

    await stack.up(project({ file: { content: "two" } }), { config: { "plumbline:httpTimeoutSeconds": 1 } });

    expect(held()).toEqual([[WHEEL, "two"]]);
  });

  test("an empty file, with a name that a URL would garble, is uploaded", async () => {
    const path = "données 100%/a+b #1?.txt";

    await deployed({ file: { ...saved(""), path } });

    expect(held()).toEqual([[`${LIBS}/${path}`, ""]]);
  });

  test("a source that changes during the deploy never reaches the volume", async () => {
    const stack = await deployed();
    const file = saved(Buffer.alloc(200_000, "a"));
    const before = () => writeFileSync(file.source, Buffer.alloc(200_000, "b"));
    service.inject({ method: "HEAD", path: UPLOADS.path, fault: { before } });

    const { errors } = await stack.failing.up(project({ file }));

    expect(errors).toEqual([expect.stringContaining("source changed while the deploy was running")]);
    expect(held()).toEqual([[WHEEL, "one"]]);
  });

  test("a refresh sees an edit of the same size without a download, and a deploy undoes it", async () => {
    const stack = await deployed();
    service.clock.advance(1000);
    service.volumeFiles.put(WHEEL, "two");

    const { warnings, requests } = await stack.up(project(), { refresh: true });

    expect(warnings).toContainEqual(expect.stringContaining("has drifted: contentHash"));
    expect(
      _.uniq(
        _.map(
          requests.filter(({ path }) => path.includes("/fs/")),
          "method",
        ),
      ),
    ).toEqual(["HEAD", "PUT"]);
    expect(held()).toEqual([[WHEEL, "one"]]);
  });

  test("going back after an upload that landed and failed puts the old content back", async () => {
    const stack = await deployed();
    service.inject({ ...UPLOADS, fault: { status: 400, carriedOut: true } });
    await stack.failing.up(project({ file: { content: "two" } }));

    await stack.up(project());

    expect(held()).toEqual([[WHEEL, "one"]]);
  });

  test("neither secret content nor its hash is in the clear", async () => {
    const stack = await deployed({ file: { content: secret("hunter2-hunter2") } });

    expect(stack.stateText()).not.toMatch(/hunter2|[\da-f]{64}/);
  });

  test("a sign-in page in place of the file's status is an error", async () => {
    const stack = await deployed();
    service.inject({ method: "HEAD", path: UPLOADS.path, fault: "htmlPage" });

    expect((await stack.failing.refresh()).errors).toEqual([expect.stringContaining("gave no size or no time")]);
  });
});

describe("someone else's file", () => {
  const PATH = "/Volumes/main/default/theirs/etl.whl";
  const alone =
    (args = {}, options?: ResourceOptions): Program =>
    (declare) =>
      declare("VolumeFile", "etl", { path: PATH, content: "ours", ...args }, options);
  beforeEach(
    () =>
      void service.volumes.add({
        catalog_name: "main",
        schema_name: "default",
        name: "theirs",
        owner: "deployer@example.com",
      }),
  );

  test.each([
    ["was there before", () => service.volumeFiles.put(PATH, "theirs")],
    [
      "appears just before the upload",
      () => service.inject({ ...UPLOADS, fault: { before: () => service.volumeFiles.put(PATH, "theirs") } }),
    ],
  ])("stays if it %s", async (_when, put) => {
    put();

    const { errors } = await new DirectStack(service).failing.up(alone());

    expect(errors).toEqual([expect.stringContaining('ifExists: "adopt"')]);
    expect(held()).toEqual([[PATH, "theirs"]]);
  });

  test.each([
    [{ ifExists: "adopt" }, {}],
    [{}, { import: PATH }],
  ])("is overwritten with %j and the options %j", async (args, options) => {
    service.volumeFiles.put(PATH, "theirs");

    await new DirectStack(service).up(alone(args, options));

    expect(held()).toEqual([[PATH, "ours"]]);
  });

  test("stays when a resource of another name takes it over through another workspace", async () => {
    const other = service.addWorkspace();
    other.setMetastore(service.metastoreId ?? "");
    const workspace = { host: service.url, workspaceId: other.workspaceId, auth: { type: "oauth-m2m" } };
    const env = { DATABRICKS_CLIENT_ID: service.clientId, DATABRICKS_CLIENT_SECRET: service.clientSecret };
    service.volumes.get("main.default.theirs").edit({ owner: service.clientId });
    const stack = new DirectStack(service, { env });
    await stack.up(alone({ workspace: { ...workspace, workspaceId: service.workspaceId } }));

    await stack.up((declare) =>
      declare("VolumeFile", "renamed", { path: PATH, content: "ours", workspace, ifExists: "adopt" }),
    );

    expect(held()).toEqual([[PATH, "ours"]]);
  });

  test("that the deployer may not read is refused with the privileges that it takes", async () => {
    service.inject({ method: "HEAD", path: UPLOADS.path, fault: { status: 403 } });

    expect((await new DirectStack(service).failing.up(alone())).errors).toEqual([
      expect.stringContaining("READ VOLUME"),
    ]);
  });

  test("is not imported under another path", async () => {
    const { errors } = await new DirectStack(service).failing.up(alone({}, { import: `${PATH}.old` }));

    expect(errors).toEqual([expect.stringContaining(`as it declares ${PATH}`)]);
  });
});

describe("the address", () => {
  test("is known in preview", async () => {
    let file;
    await new DirectStack(service).preview(
      async (declare) => (file = await project({ volume: { name: "Libs" } })(declare)),
    );

    expect(file.volumePath).toBe(WHEEL);
  });

  test("can go from one form to the other with no write", async () => {
    const stack = await deployed();

    expect((await stack.up(project({ isPlain: true }))).writes).toEqual([]);
    expect((await stack.up(project())).writes).toEqual([]);
  });

  test("a new version is uploaded before the old one is deleted", async () => {
    const result = await (await deployed()).up(project({ file: { path: "wheels/etl-2.whl" } }));

    expect(fileWrites(result)).toEqual([`PUT ${LIBS}/wheels/etl-2.whl`, `DELETE ${WHEEL}`]);
  });

  test.each(["wheels", "wheels/etl.whl/inner"])("can become %s, which the old file is in the way of", async (path) => {
    service.switches.emptyVolumeDirectoriesStay = true;

    await (await deployed()).up(project({ file: { path } }));

    expect(held()).toEqual([[`${LIBS}/${path}`, "one"]]);
  });

  test.each([
    ["must start inside the volume", { path: WHEEL }],
    ["names a directory", { path: "wheels/" }],
    ['cannot have "." or ".."', { path: "../other/etl.whl" }],
    ["holds a backslash", { path: "wheels\\etl.whl" }],
    ['must have the form "/Volumes/', { volumeName: undefined, volumeId: undefined, path: LIBS }],
    ["must be a full name", { volumeName: "libs" }],
    ["volumeId needs volumeName", { volumeName: undefined, path: WHEEL }],
    ["source cannot be read", { content: undefined, source: join(folder, "missing") }],
    ["source is not a file", { content: undefined, source: folder }],
  ])("preview fails with: %s", async (message, file) => {
    const { errors } = await new DirectStack(service).failing.preview(project({ file }));

    expect(errors).toEqual([expect.stringContaining(message)]);
  });
});

test("a source over the limit fails the preview before it is read", async () => {
  const file = saved("");
  truncateSync(file.source, 5 * 2 ** 30 + 1);

  const { errors } = await new DirectStack(service).failing.preview(project({ file }));

  expect(errors).toEqual([expect.stringContaining("over the 5 GiB")]);
});

describe("the volume", () => {
  test.each([
    ["catalog", "/Volumes/new/raw/libs"],
    ["schema", "/Volumes/sales/new/libs"],
    ["volume", "/Volumes/sales/raw/new"],
  ])("a renamed %s is followed with no write", async (part, root) => {
    const stack = await deployed();
    const renamed = project({ [part]: { name: "new" } });

    const result = await stack.up(renamed);

    expect([result.changes.etl, fileWrites(result)]).toEqual(["update", []]);
    expect(stack.resource("etl").outputs.volumePath).toBe(`${root}/wheels/etl.whl`);
    await stack.expectQuiet(renamed);
  });

  test("a full path that follows a rename is uploaded again, and the file is not deleted", async () => {
    const stack = await deployed({ isPlain: true });
    const renamed = project({ isPlain: true, schema: { name: "new" } });

    const result = await stack.up(renamed);

    expect(fileWrites(result)).toEqual(["PUT /Volumes/sales/new/libs/wheels/etl.whl"]);
    await stack.expectQuiet(renamed);
  });

  test.each([false, true])("a file whose resource is renamed along with it stays (alias: %s)", async (hasAlias) => {
    const stack = await deployed({ isPlain: true });
    const way = hasAlias ? { options: { aliases: ["etl"] } } : { file: { ifExists: "adopt" } };

    await stack.up(project({ isPlain: true, volume: { name: "new" }, name: "renamed", ...way }));

    expect(held()).toEqual([["/Volumes/sales/raw/new/wheels/etl.whl", "one"]]);
  });

  test("after someone else's rename the file stays in state, and a namesake's file is left alone", async () => {
    const stack = await deployed();
    service.volumes.get("sales.raw.libs").edit({ new_name: "moved" });
    service.volumes.add({ catalog_name: "sales", schema_name: "raw", name: "libs" });
    service.volumeFiles.put(WHEEL, "theirs");

    const { warnings } = await stack.refresh();
    await stack.destroy({ target: "etl" });

    expect(warnings).toContainEqual(expect.stringContaining("is now at /Volumes/sales/raw/moved/wheels/etl.whl"));
    expect(held()).toEqual([[WHEEL, "theirs"]]);
  });

  test("one that is renamed between two calls of a refresh is not taken for gone", async () => {
    const stack = await deployed();
    const before = () => service.volumes.get("sales.raw.libs").edit({ new_name: "moved" });
    service.inject({ method: "HEAD", path: UPLOADS.path, fault: { before } });

    await stack.refresh();

    expect(_.map(stack.state, "name")).toContain("etl");
  });

  test.each([false, true])(
    "one that is replaced under its name gets the file again (full path: %s)",
    async (isPlain) => {
      const parts = { isPlain, volume: { allowReplace: true, forceDestroy: true } };
      const stack = await deployed(parts);

      const { changes } = await stack.up(project(parts), { replace: "libs" });

      expect([changes, held()]).toEqual([{ libs: "replace", etl: "replace" }, [[WHEEL, "one"]]]);
      await stack.expectQuiet(project(parts));
    },
  );

  test("one that is replaced under a new name is emptied in time, and needs no forceDestroy", async () => {
    const stack = await deployed({ volume: { allowReplace: true } });

    await stack.up(project({ volume: { allowReplace: true, name: "new" } }), { replace: "libs" });

    expect(held()).toEqual([["/Volumes/sales/raw/new/wheels/etl.whl", "one"]]);
    expect(service.lostData()).toEqual([]);
  });

  test("another volume under the same volumeId is refused with no write", async () => {
    const stack = await deployed();

    const { errors, writes } = await stack.failing.up(project({ file: { volumeName: "sales.raw.other" } }));

    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("has not been renamed")], writes: [] });
  });

  test("one that is not there is named", async () => {
    const { errors } = await new DirectStack(service).failing.up(project({ file: { volumeName: "sales.raw.other" } }));

    expect(errors).toEqual([expect.stringContaining("there is none named sales.raw.other")]);
  });

  test("a destroy takes the directories that it leaves empty, so the volume can go", async () => {
    service.switches.emptyVolumeDirectoriesStay = true;
    const stack = await deployed({ file: { path: "a/b/etl.whl" } });

    await stack.destroy();

    expect([service.volumes.list(), service.lostData()]).toEqual([[], []]);
  });

  test("others' files keep their directory, and the volume", async () => {
    const stack = await deployed();
    service.volumeFiles.put(`${LIBS}/wheels/theirs.whl`, "theirs");

    const { errors } = await stack.failing.destroy();

    expect(errors).toEqual([expect.stringContaining("forceDestroy")]);
    expect(held()).toEqual([[`${LIBS}/wheels/theirs.whl`, "theirs"]]);
  });
});
