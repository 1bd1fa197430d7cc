import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import _ from "lodash";
import { type Declare, DirectStack, emulated, type ResourceOptions, secret } from "../../direct/index.js";

const FILE = join(__dirname, "sales.lvdash.json");
const TEXT = readFileSync(FILE, "utf8");
const PUBLISHING = { method: "POST", path: /\/published$/ };
const THEIRS = { serialized_dashboard: JSON.stringify({ pages: [{ name: "theirs" }] }) };
const SECOND = { filePath: undefined, serializedDashboard: { pages: [{ name: "second" }] } };

const service = emulated();
const folder = mkdtempSync(join(tmpdir(), "plumbline-dashboard-"));
afterAll(() => rmSync(folder, { recursive: true }));

const sales =
  (args = {}, options?: ResourceOptions) =>
  (declare: Declare) =>
    declare("Dashboard", "sales", { warehouseId: "1234567890abcdef", filePath: FILE, ...args }, options);
const held = () => service.dashboards.get("sales");
const shown = () => held().published?.serialized_dashboard;
const methodsOf = ({ writes }) => writes.map((write: string) => write.split(" ")[0]);

function saved(content: string | Buffer): { filePath: string } {
  const filePath = join(folder, `${_.uniqueId()}.lvdash.json`);
  writeFileSync(filePath, content);
  return { filePath };
}

async function deployed(args = {}, options?: ResourceOptions): Promise<DirectStack> {
  const stack = new DirectStack(service);
  await stack.up(sales(args, options));
  return stack;
}

test("a file with a BOM and CRLF is published, without the deployer's credentials, and is not in state", async () => {
  const stack = await deployed(saved(`\ufeff${TEXT.replaceAll("\n", "\r\n")}`));

  expect(held().published).toMatchObject({ embed_credentials: false });
  expect(shown()).toContain("Ventes à l'étranger");
  expect(stack.stateText()).not.toContain("Ventes");
});

test("the same JSON in another form is no write, and an object is not in state either", async () => {
  const stack = await deployed();
  const { pages, datasets } = JSON.parse(TEXT);

  for (const args of [
    saved(`\ufeff${TEXT.replaceAll("\n", "\r\n")}`),
    { filePath: undefined, serializedDashboard: TEXT },
    { filePath: undefined, serializedDashboard: { pages, datasets } },
  ]) {
    expect((await stack.up(sales(args), { refresh: true })).writes).toEqual([]);
    expect(stack.stateText()).not.toContain("Ventes");
  }
});

test("no hash of secret content is in the clear", async () => {
  const stack = await deployed({ filePath: undefined, serializedDashboard: secret(TEXT) });

  expect(stack.stateText()).not.toMatch(/[\da-f]{64}/);
});

test("an edit in the workspace is drift, and is overwritten", async () => {
  const stack = await deployed();
  held().edit(THEIRS);
  held().publish({ embed_credentials: false });

  const { warnings } = await stack.up(sales(), { refresh: true });

  expect(warnings).toContainEqual(expect.stringContaining("has drifted: contentHash"));
  expect(shown()).toContain("from-file");
  await stack.expectQuiet(sales());
});

test("a deploy with no refresh says so if it overwrites an edit", async () => {
  const stack = await deployed();
  held().edit(THEIRS);

  const { warnings } = await stack.up(sales({ warehouseId: "other" }));

  expect(warnings).toEqual([expect.stringContaining("that edit is now overwritten")]);
});

test("someone else's rename changes the etag, and is not taken for an edit of the content", async () => {
  const stack = await deployed();
  held().edit({ display_name: "theirs" });

  const { requests } = await stack.up(sales(), { refresh: true });

  expect(_.find(requests, { method: "PATCH" }).body).toEqual({
    display_name: "sales",
    warehouse_id: "1234567890abcdef",
    etag: "2",
  });
});

test.each([
  ["missing", () => held().unpublish()],
  ["older than the draft", () => held().edit({})],
  ["on another warehouse", () => held().publish({ embed_credentials: false, warehouse_id: "other" })],
])("a publication that is %s is put right with one call", async (_state, spoil) => {
  const stack = await deployed();
  spoil();

  const result = await stack.up(sales(), { refresh: true });

  expect(result.warnings).toContainEqual(expect.stringContaining("has drifted: publication"));
  expect(methodsOf(result)).toEqual(["POST"]);
  await stack.expectQuiet(sales());
});

test.each([
  ["a create", async () => new DirectStack(service)],
  ["an update", deployed],
])("after %s that failed between the two calls, the next deploy only publishes", async (_step, begin) => {
  const stack = await begin();
  service.inject({ ...PUBLISHING, fault: { status: 400 } });
  await stack.failing.up(sales(SECOND));

  const { writes } = await stack.up(sales(SECOND));

  expect(writes).toEqual([expect.stringMatching(/^POST .*published$/)]);
  expect(shown()).toContain("second");
});

test("going back after such a failure puts the draft back", async () => {
  const stack = await deployed();
  service.inject({ ...PUBLISHING, fault: { status: 400 } });
  await stack.failing.up(sales(SECOND));

  await stack.up(sales());

  expect([held().fields.serialized_dashboard, shown()]).toEqual(Array(2).fill(expect.stringContaining("from-file")));
});

test.each([false, true])("an edit between the read and the write is never published (400: %s)", async (is400) => {
  service.switches.staleDashboardEtagIs400 = is400;
  const stack = await deployed();
  service.inject({ method: "PATCH", path: /dashboards/, fault: { before: () => held().edit(THEIRS) } });

  const result = await stack.up(sales({ warehouseId: "other" }));

  expect(methodsOf(result)).toEqual(["PATCH", "PATCH", "POST"]);
  expect(shown()).toContain("from-file");
});

test("reads that lag are waited out: by the update, or after its failure by the next refresh", async () => {
  service.durations.dashboardReadLag = 20_000;
  const stack = await deployed();
  expect((await stack.up(sales(SECOND))).statuses).toContainEqual(expect.stringContaining("waiting for reads"));
  service.inject({ ...PUBLISHING, fault: { status: 400 } });
  await stack.failing.up(sales());

  const result = await stack.up(sales(), { refresh: true });

  expect(result.statuses).toContainEqual(expect.stringContaining("waiting for reads"));
  expect(methodsOf(result)).toEqual(["POST"]);
});

test("under ignoreChanges, an editor's draft is neither overwritten nor published", async () => {
  const options = { ignoreChanges: ["filePath"] };
  const stack = await deployed({}, options);
  held().edit(THEIRS);

  await stack.expectQuiet(sales({}, options));

  expect(shown()).toContain("from-file");
});

test("a namesake is in the way only in the same directory, and keeps its embedded credentials when adopted", async () => {
  const theirs = service.dashboards.add({ display_name: "sales", parent_path: "/Shared" });
  theirs.publish({ embed_credentials: true });
  await (await deployed()).destroy();

  const { errors } = await new DirectStack(service).failing.up(sales({ parentPath: "/Workspace/Shared" }));
  expect(errors).toEqual([expect.stringContaining('ifExists: "adopt"')]);

  await deployed({ parentPath: "/Shared", ifExists: "adopt" });
  expect(theirs.published).toMatchObject({
    embed_credentials: true,
    serialized_dashboard: expect.stringContaining("from-file"),
  });
});

test("a dashboard in the trash is gone, for a refresh and for a removal", async () => {
  const stack = await deployed();
  held().delete();
  expect((await stack.up(sales(), { refresh: true })).changes).toEqual({ sales: "create" });

  held().delete();
  await stack.destroy();
  expect(stack.state).toEqual([]);
});

test("a dashboard takes grants", async () => {
  const accessControls = [{ groupName: "users", permissionLevel: "CAN_READ" }];
  await new DirectStack(service).up(async (declare) =>
    declare("Permissions", "sales", {
      objectType: "dashboards",
      objectId: (await sales()(declare)).id,
      accessControls,
    }),
  );

  expect(service.grantsOn("dashboards", held().id).levels).toMatchObject({ users: "CAN_READ" });
});

test.each([
  ["filePath cannot be read", () => ({ filePath: join(folder, "missing") })],
  ["filePath is not a file", () => ({ filePath: folder })],
  ["is not valid JSON, at line 3", () => saved('{\n"pages": [],\n<<<<<<< HEAD\n}')],
  ["is not valid JSON", () => saved("")],
  ["holds an answer of the API", () => saved(JSON.stringify({ display_name: "sales", serialized_dashboard: TEXT }))],
  ["does not hold a JSON object", () => saved("[]")],
  ["Save it as UTF-8", () => saved(Buffer.from(`\ufeff${TEXT}`, "utf16le"))],
  ["Save it as UTF-8", () => saved(Buffer.from(TEXT, "latin1"))],
  ["which exclude each other", () => ({ serializedDashboard: {} })],
  ["displayName cannot hold a slash", () => ({ displayName: "sales/eu" })],
  ["displayName cannot end in .json", () => ({ displayName: "sales.lvdash.json" })],
])("preview fails with: %s", async (message, args) => {
  const { errors } = await new DirectStack(service).failing.preview(sales(args()));

  expect(errors).toEqual([expect.stringContaining(message)]);
});
