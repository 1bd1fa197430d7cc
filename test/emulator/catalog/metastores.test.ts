import { invalid, OK, refused } from "../client.js";
import { denied, DEPLOYER, names, ROLE, unity } from "./setting.js";

const NONE = refused("METASTORE_DOES_NOT_EXIST", "No metastore assigned", 404);
const EU = { name: "EU", region: "eu-west-1" };

test("by default there is no metastore", async () => {
  const { emulator, api } = await unity({ metastore: undefined });
  for (const path of ["catalogs", "catalogs/main", "metastore_summary", "current-metastore-assignment"]) {
    expect(await api(`GET ${path}`)).toEqual(NONE);
  }
  expect([emulator.metastoreId, emulator.metastores.list(), emulator.catalogs.list()]).toEqual([undefined, [], []]);
  expect(() => emulator.catalogs.add({ name: "c" })).toThrow("metastore: true");
});

test("the starting metastore outlasts a reset, and each attached workspace reaches it", async () => {
  const { emulator, api, ok, clientIn } = await unity();
  const metastore_id = emulator.metastoreId;
  await ok("POST catalogs", { name: "before" });
  emulator.reset();
  expect(await ok("GET metastore_summary")).toMatchObject({ metastore_id, owner: DEPLOYER });
  expect(await ok("GET current-metastore-assignment")).toMatchObject({
    metastore_id,
    workspace_id: Number(emulator.workspaceId),
  });

  const other = emulator.addWorkspace();
  const client = await clientIn(other.workspaceId);
  expect(await client("GET catalogs")).toEqual(NONE);
  other.setMetastore(metastore_id);
  await client("POST catalogs", { name: "shared" });
  expect(names((await ok("GET catalogs")).catalogs)).toEqual(["main", "shared"]);

  emulator.setMetastore(emulator.provisioning.addMetastore());
  expect([names(emulator.catalogs.list()), names(other.catalogs.list())]).toEqual([["main"], ["main", "shared"]]);
  emulator.setMetastore(null);
  expect(await api("GET catalogs")).toEqual(NONE);
  emulator.metastores.get(metastore_id).edit({ owner: "" });
  expect(await client(`GET metastores/${metastore_id}`)).toEqual(denied("not an owner"));
});

test("the account makes one in each region, and updates but cannot rename it", async () => {
  const { emulator, account } = await unity();
  const api = await account();
  const made = (await api("POST metastores", { metastore_info: { ...EU, storage_root: "s3://root/" } })).body
    .metastore_info;
  const id = made.metastore_id;
  expect(made).toMatchObject({
    name: "eu",
    storage_root: `s3://root/${id}`,
    global_metastore_id: `aws:eu-west-1:${id}`,
  });
  expect((await api("GET metastores")).body.metastores[1]).toEqual(made);
  for (const [request, metastore_info, answer] of [
    ["POST metastores", { ...EU, name: "second" }, refused("QUOTA_EXCEEDED", "eu-west-1")],
    ["POST metastores", EU, refused("METASTORE_ALREADY_EXISTS")],
    ["POST metastores", { name: "nowhere" }, invalid("region")],
    [`PUT metastores/${id}`, { new_name: "other" }, invalid("Nothing to update")],
    [`PUT metastores/${id}`, { delta_sharing_scope: "INTERNAL" }, invalid("lifetime")],
    [`PUT metastores/${id}`, { storage_root_credential_id: "" }, invalid("cannot be unset")],
    [`PUT metastores/${id}`, { owner: "" }, { body: { metastore_info: { owner: "System User" } } }],
    [`DELETE metastores/${id}`, undefined, refused("METASTORE_NOT_EMPTY", "1 catalog(s), 0 storage credential(s)")],
  ]) {
    expect(await api(request, { metastore_info })).toMatchObject(answer);
  }
  emulator.switches.accountErrorsAreText = true;
  expect((await api("GET metastores/none")).body).toMatch(/^METASTORE_DOES_NOT_EXIST: /);
});

test("an assignment attaches the workspace, and a forced delete drops everything", async () => {
  const { emulator, account, clientIn, settle } = await unity({
    metastore: false,
    switches: { metastoreAssignmentLags: true },
  });
  const [api, inside] = [await account(), await clientIn(emulator.workspaceId)];
  const id = (await api("POST metastores", { metastore_info: EU })).body.metastore_info.metastore_id;
  await api(`POST workspaces/${emulator.workspaceId}/metastores/${id}`, { metastore_assignment: {} });
  expect(await inside("GET catalogs")).toEqual(NONE);
  settle();
  expect((await api(`GET metastores/${id}/workspaces`)).body).toEqual({
    workspace_ids: [Number(emulator.workspaceId)],
  });
  expect((await inside(`PATCH metastores/${id}`, { new_name: "europe" })).body.name).toBe("europe");
  expect(await inside("POST catalogs", { name: "main" })).toEqual(
    refused("INVALID_STATE", "storage root URL does not exist"),
  );

  emulator.tables.add({ catalog_name: "main", schema_name: "default", name: "t" });
  expect(await api(`DELETE metastores/${id}?force=true`)).toEqual(OK);
  expect(emulator.lostData()).toEqual([{ kind: "table", name: "main.default.t", by: emulator.writes().at(-1) }]);
  expect([await inside("GET catalogs"), await api("GET metastores")]).toEqual([NONE, OK]);
  expect(emulator.provisioning.workspace(emulator.workspaceId).metastore).toBeUndefined();
});

test.each([
  [false, 400],
  [true, 200],
])(
  "a root credential is made in the account, with rootCredentialDeletable: %s",
  async (rootCredentialDeletable, status) => {
    const { emulator, account, ok } = await unity({
      switches: { rootCredentialDeletable, credentialsValidated: true },
    });
    const api = await account();
    const metastore = `metastores/${emulator.metastoreId}`;
    emulator.provisioning.failRole(ROLE.aws_iam_role.role_arn);
    const sent = { credential_info: { name: "root", ...ROLE }, skip_validation: true };
    const { id, aws_iam_role } = (await api(`POST ${metastore}/storage-credentials`, sent)).body.credential_info;
    expect(aws_iam_role.external_id).toBe(emulator.accountId);
    await api(`PUT ${metastore}`, { metastore_info: { storage_root_credential_id: id } });
    expect((await ok("GET metastore_summary")).storage_root_credential_name).toBe("root");

    const root = `${metastore}/storage-credentials/root`;
    expect(await api(`PUT ${root}`, { credential_info: { new_name: "b" } })).toEqual(invalid("Nothing to update"));
    expect(await api(`DELETE ${root}`)).toEqual(refused("INVALID_STATE", "root credential"));
    expect((await api(`DELETE ${root}?force=true`)).status).toBe(status);
  },
);
