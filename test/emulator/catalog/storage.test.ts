import { invalid, OK, refused } from "../client.js";
import { ARN, denied, IN_RAW, lakehouse, names, ROLE, unity } from "./setting.js";

const at = (url, fields = {}) => ({ name: "new", url, credential_name: "key", ...fields });
const OVERLAP = { status: 400, body: { details: [{ reason: "LOCATION_OVERLAP" }] } };
const shows = (body) => ({ status: 200, body });
const external = (storage_location) => ({ ...IN_RAW, name: "v", volume_type: "EXTERNAL", storage_location });
const LOCATION = "POST external-locations";

test.each([
  [LOCATION, at("s3://b"), shows({ url: "s3://b/", effective_enable_file_events: true })],
  [LOCATION, at("s3://lake2/data/"), shows({ url: "s3://lake2/data", isolation_mode: "ISOLATION_MODE_OPEN" })],
  [LOCATION, at("s3://b/a b"), invalid("percent-encoded")],
  [LOCATION, at("s3://lake/inner"), OVERLAP],
  [LOCATION, at("s3://emulator-metastore"), OVERLAP],
  [LOCATION, at("s3://b", { credential_name: "none" }), refused("STORAGE_CREDENTIAL_DOES_NOT_EXIST", "", 404)],
  [LOCATION, at("s3://b", { enable_file_events: false }), shows({ effective_enable_file_events: false })],
  [
    LOCATION,
    at("s3://b", { file_event_queue: { managed_sqs: {} } }),
    shows({ file_event_queue: { managed_sqs: { managed_resource_id: expect.any(String) } } }),
  ],
  [LOCATION, at("s3://b", { file_event_queue: { managed_sqs: { managed_resource_id: "q" } } }), invalid("output only")],
  [LOCATION, at("s3://b", { file_event_queue: { managed_sqs: {} }, enable_file_events: false }), invalid("are off")],
  [LOCATION, at("s3://b", { file_event_queue: { managed_sqs: {}, managed_pubsub: {} } }), invalid("exactly one")],
  [
    "POST catalogs",
    { name: "c", storage_root: "s3://lake/c/" },
    shows({
      storage_root: "s3://lake/c",
      storage_location: expect.stringContaining("s3://lake/c/__unitystorage/catalogs/"),
    }),
  ],
  ["POST catalogs", { name: "c", storage_root: "s3://none" }, refused("EXTERNAL_LOCATION_DOES_NOT_EXIST", "", 404)],
  ["POST volumes", external("s3://lake/v/"), shows({ storage_location: "s3://lake/v" })],
  [
    "POST volumes",
    { ...IN_RAW, name: "v", volume_type: "MANAGED" },
    shows({ storage_location: expect.stringContaining("/volumes/") }),
  ],
  ["POST storage-credentials", { name: "c" }, invalid("Exactly one")],
  ["POST storage-credentials", { name: "c", ...ROLE, databricks_gcp_service_account: {} }, invalid("Exactly one")],
  ["POST credentials", { name: "key", ...ROLE }, refused("RESOURCE_ALREADY_EXISTS")],
  ["POST credentials", { name: "c", ...ROLE, read_only: true }, invalid("read_only")],
  [
    "PATCH storage-credentials/key",
    { aws_iam_role: { role_arn: ARN, external_id: "x" }, force: true },
    invalid("output only"),
  ],
  ["PATCH storage-credentials/key", ROLE, refused("INVALID_STATE", "1 dependent storage location(s); use force")],
  ["PATCH storage-credentials/key", { comment: "c" }, shows({ comment: "c" })],
  ["DELETE storage-credentials/key", undefined, refused("INVALID_STATE", "use force")],
  ["DELETE storage-credentials/key?force=true", undefined, OK],
])("%s with %j", async (request, fields, answer) => {
  expect(await (await lakehouse()).api(request, fields)).toMatchObject(answer);
});

test.each([
  ["aws_iam_role", { role_arn: ARN }, ["role_arn", "external_id", "unity_catalog_iam_arn"]],
  ["azure_managed_identity", { access_connector_id: "/c" }, ["access_connector_id", "credential_id"]],
  [
    "azure_service_principal",
    { directory_id: "d", application_id: "a", client_secret: "s" },
    ["directory_id", "application_id"],
  ],
  [
    "cloudflare_api_token",
    { account_id: "a", access_key_id: "k", secret_access_key: "s" },
    ["account_id", "access_key_id"],
  ],
  ["databricks_gcp_service_account", {}, ["email", "credential_id"]],
])("a credential with %s reads back without secrets", async (identity, sent, keys) => {
  const { emulator, ok } = await unity();
  expect(Object.keys((await ok("POST storage-credentials", { name: "c", [identity]: sent }))[identity])).toEqual(keys);
  expect(emulator.storageCredentials.get("c").storedFields[identity]).toMatchObject(sent);
});

test("a credential keeps its external id and its locations through an update", async () => {
  const { emulator, api, ok } = await lakehouse({ switches: { credentialEditsNeedForce: true } });
  const { external_id } = (await ok("GET credentials/key")).aws_iam_role;
  expect((await ok("POST credentials", { name: "service", ...ROLE })).aws_iam_role.external_id).not.toBe(external_id);
  expect(names((await ok("GET credentials?purpose=SERVICE")).credentials)).toEqual(["service"]);
  expect((await api("GET storage-credentials/service")).status).toBe(404);

  expect(await api("PATCH storage-credentials/key", { comment: "c" })).toEqual(refused("INVALID_STATE"));
  const changed = await ok("PATCH storage-credentials/key", { ...ROLE, new_name: "other", force: true });
  expect(changed.aws_iam_role.external_id).toBe(external_id);
  expect(emulator.externalLocations.get("lake").fields).toMatchObject({
    credential_name: "other",
    credential_id: changed.id,
  });
});

test("a new role fails validation until IAM catches up", async () => {
  const { emulator, api, ok, settle } = await lakehouse();
  emulator.provisioning.addRole(ARN);
  expect(await api(LOCATION, at("s3://b"))).toEqual(
    denied("AWS IAM role does not have READ permissions on url s3://b/"),
  );
  expect(await api(LOCATION, at("s3://b"))).toEqual(invalid("non self-assuming"));
  const check = { storage_credential_name: "key", url: "s3://b" };
  expect((await ok("POST validate-storage-credentials", check)).results).toMatchObject([{ result: "FAIL" }]);
  await ok(LOCATION, at("s3://c", { name: "unchecked", skip_validation: true }));
  await ok("POST storage-credentials", { name: "early", ...ROLE });
  emulator.switches.credentialsValidated = true;
  expect((await api("POST storage-credentials", { name: "checked", ...ROLE })).body.message).toMatch(/IAM role/);

  settle();
  await ok(LOCATION, at("s3://b"));
  emulator.emptyStorage("s3://d");
  expect(await api(LOCATION, at("s3://d", { name: "d", read_only: true }))).toEqual(invalid("No file available"));
});

test.each([
  ["tables", false, 400],
  ["volumes", false, 200],
  ["volumes", true, 400],
])(
  "dropped %s and a location, with droppedVolumesBlockLocation: %s",
  async (kind, droppedVolumesBlockLocation, status) => {
    const { emulator, api, ok } = await lakehouse({ switches: { droppedVolumesBlockLocation } });
    await ok("POST catalogs", { name: "c", storage_root: "s3://lake/c" });
    emulator[kind].add({ catalog_name: "c", schema_name: "default", name: "x" });
    expect(await api("POST volumes", external("s3://lake/c"))).toMatchObject(OVERLAP);
    expect(await api("DELETE external-locations/lake")).toEqual(refused("INVALID_STATE", "1 dependent catalog(s)"));
    const move = async () => (await api("PATCH external-locations/lake", { url: "s3://lake" })).status;
    expect(await move()).toBe(400);

    await ok("DELETE catalogs/c?force=true");
    expect(await move()).toBe(status);
    emulator.clock.advance(emulator.durations.droppedDataRetention);
    expect(await api("DELETE external-locations/lake")).toEqual(OK);
  },
);
