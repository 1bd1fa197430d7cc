import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { DirectStack, type Program, type ResourceOptions, secret } from "../../direct/index.js";
import { deployed, fileWrites, folder, held, LIBS, project, saved, service, UPLOADS, WHEEL } from "./setting.js";

describe("content", () => {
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
