import { generateKeyPairSync, verify } from "node:crypto";
import { serve } from "../server";
import { failureOf, runtimeWith, save } from "../setting";
import { callWorkspace, formOf, granted, signaturesAt } from "./calls";
import { standIn } from "./stand-in";

const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const KEY = JSON.stringify({
  type: "service_account",
  client_email: "key@acme.iam.gserviceaccount.com",
  private_key: privateKey.export({ type: "pkcs8", format: "pem" }),
});
const PERSON = JSON.stringify({
  type: "authorized_user",
  client_id: "c",
  client_secret: "s",
  refresh_token: "SECRET-1",
});
const DEPLOYER = "deployer@acme.iam.gserviceaccount.com";
const HOST = "https://1.2.gcp.databricks.com";

/** Google's token service, which checks a key's signature. */
const oauth = ({ grantsAccess = true } = {}) =>
  standIn("https://oauth2.googleapis.com", (request) => {
    const { assertion, refresh_token } = formOf(request);
    if (refresh_token) return [200, { access_token: "the person", expires_in: 3600 }];
    const [header, claims, signature] = assertion.split(".");
    const isSigned = verify(
      "sha256",
      Buffer.from(`${header}.${claims}`),
      publicKey,
      Buffer.from(signature, "base64url"),
    );
    const { target_audience, scope } = JSON.parse(Buffer.from(claims, "base64url"));
    if (isSigned && target_audience) return [200, { id_token: `id for ${target_audience}` }];
    const mayAccess = isSigned && grantsAccess && scope.includes("/auth/cloud-platform");
    return mayAccess ? [200, { access_token: "the key", expires_in: 3600 }] : [400, { error: "invalid_grant" }];
  });

const iam = () =>
  standIn("https://iamcredentials.googleapis.com", ({ body }) => [
    200,
    body.includeEmail ? { token: `id for ${body.audience}` } : { accessToken: "the deployer" },
  ]);

test.each([
  ["its text", () => KEY],
  ["its path", () => save("key.json", `\uFEFF${KEY}`)],
])("a key, given as %s, signs an ID token for each host", async (_form, given) => {
  const [google, one, two] = [oauth(), standIn(HOST), standIn("https://3.4.gcp.databricks.com")];
  const runtime = runtimeWith({ GOOGLE_CREDENTIALS: given() });

  for (const { url } of [one, two, one]) await callWorkspace(runtime, { host: url });

  expect(signaturesAt(one)).toEqual([`Bearer id for ${one.url}`, `Bearer id for ${one.url}`]);
  expect(two.requests[0].headers).toMatchObject({
    authorization: `Bearer id for ${two.url}`,
    "x-databricks-gcp-sa-access-token": "the key",
  });
  expect(google.requests).toHaveLength(3);
});

test("a key does without its access token", async () => {
  oauth({ grantsAccess: false });
  const workspace = standIn(HOST);
  await callWorkspace(runtimeWith({ GOOGLE_CREDENTIALS: KEY }), { host: HOST });
  expect(workspace.requests[0].headers).not.toHaveProperty("x-databricks-gcp-sa-access-token");
});

test.each([
  ["the key", () => ({ GOOGLE_CREDENTIALS: KEY })],
  ["the key", () => ({ GOOGLE_APPLICATION_CREDENTIALS: save("key.json", KEY) })],
  ["the person", () => void save(".config/gcloud/application_default_credentials.json", PERSON)],
  ["the variable", () => ({ GOOGLE_OAUTH_ACCESS_TOKEN: "the variable" })],
  ["the machine", async () => ({ GCE_METADATA_HOST: `127.0.0.1:${(await serve(granted("the machine"))).port}` })],
])("%s impersonates a service account (%#)", async (caller, envFor) => {
  oauth();
  const [google, workspace] = [iam(), standIn(HOST)];

  await callWorkspace(runtimeWith({ DATABRICKS_GOOGLE_SERVICE_ACCOUNT: DEPLOYER, ...(await envFor()) }), {
    host: HOST,
  });

  expect(decodeURIComponent(google.requests[0].url)).toBe(`/v1/projects/-/serviceAccounts/${DEPLOYER}:generateIdToken`);
  expect(signaturesAt(google)).toEqual([`Bearer ${caller}`, `Bearer ${caller}`]);
  expect(workspace.requests[0].headers).toMatchObject({
    authorization: `Bearer id for ${HOST}`,
    "x-databricks-gcp-sa-access-token": "the deployer",
  });
});

test.each([
  [{ DATABRICKS_GOOGLE_SERVICE_ACCOUNT: DEPLOYER }, "Run `gcloud auth application-default login`"],
  [{ DATABRICKS_GOOGLE_SERVICE_ACCOUNT: "a/b" }, "must be the e-mail address of a service account"],
  [
    { DATABRICKS_GOOGLE_SERVICE_ACCOUNT: DEPLOYER, GOOGLE_OAUTH_ACCESS_TOKEN: "SECRET-1" },
    "Service Account Token Creator",
  ],
  [{ DATABRICKS_GOOGLE_SERVICE_ACCOUNT: DEPLOYER, GOOGLE_CREDENTIALS: PERSON }, "Google gave no token (invalid_grant"],
  [{ GOOGLE_CREDENTIALS: PERSON }, "it is not the key of a service account"],
  [
    { GOOGLE_CREDENTIALS: '{"type": "service_account", "client_email": "a", "private_key": "SECRET-1"}' },
    "Google gave no token",
  ],
  [{ GOOGLE_CREDENTIALS: "SECRET-1" }, "GOOGLE_CREDENTIALS is neither the JSON of a Google key nor the path"],
])("%j gives a reason, and no secret", async (env, reason) => {
  standIn("https://oauth2.googleapis.com", () => [400, { error: "invalid_grant", error_description: "SECRET-1" }]);
  standIn("https://iamcredentials.googleapis.com", () => [403, { error: { code: 403, message: "Not for SECRET-1" } }]);
  const { message } = await failureOf(callWorkspace(runtimeWith(env), { host: HOST }));
  expect(message).toContain(reason);
  expect(message).not.toContain("SECRET-1");
});
