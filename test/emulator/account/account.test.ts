import { emulated, MINUTE, refused } from "../client.js";

const GCP = { workspace_name: "prod", location: "us-east4", cloud_resource_container: { gcp: { project_id: "acme" } } };
const AWS = { workspace_name: "prod", aws_region: "eu-west-1", compute_mode: "SERVERLESS" };
const NETWORK = { network_name: "private", vpc_id: "vpc-a", subnet_ids: ["a", "b"], security_group_ids: ["c"] };

async function account(options = {}) {
  const { emulator, send, settle } = await emulated(options);
  const { clientId, clientSecret, accountId } = emulator;
  const form = new URLSearchParams({
    grant_type: "client_credentials",
    client_id: clientId,
    client_secret: clientSecret,
  });
  const signIn = await fetch(`${emulator.url}/oidc/accounts/${accountId}/v1/token`, { method: "POST", body: form });
  const headers = { authorization: `Bearer ${(await signIn.json()).access_token}`, "content-type": "application/json" };
  const call = async (method, path, fields?) => {
    const response = await send(`/api/2.0/accounts/${accountId}/${path}`, {
      method,
      headers,
      body: JSON.stringify(fields),
    });
    const text = await response.text();
    return { status: response.status, body: /^[[{]/.test(text) ? JSON.parse(text) : text };
  };
  /** Makes a workspace, lets it launch, and gives its path. */
  const launch = async (fields) => {
    const { id } = emulator.provisioning.addWorkspace(fields);
    settle();
    return `workspaces/${id}`;
  };
  return { emulator, send, call, settle, launch, headers };
}

test("a personal token does not open the account", async () => {
  const { emulator, send } = await account();
  expect((await send(`/api/2.0/accounts/${emulator.accountId}/workspaces`)).status).toBe(403);
});

test("a new workspace refuses calls while it provisions, then has no workers, and then runs clusters", async () => {
  const durations = { workspaceProvision: MINUTE, workerEnvironment: MINUTE };
  const { emulator, send, call, settle, headers } = await account({ durations });
  expect((await call("POST", "workspaces", AWS)).body).toMatchObject({ workspace_status: "PROVISIONING" });
  const inside = { ...headers, "x-databricks-workspace-id": emulator.provisioning.workspace("prod").id };

  for (const status of [403, 400, 200]) {
    expect((await send("/api/2.1/clusters/list", { headers: inside })).status).toBe(status);
    settle();
  }
});

test("a new role is refused in plain text", async () => {
  const { emulator, call } = await account();
  emulator.provisioning.addRole("arn:role");
  const fields = { credentials_name: "role", aws_credentials: { sts_role: { role_arn: "arn:role" } } };

  expect(await call("POST", "credentials", fields)).toEqual({
    status: 400,
    body: expect.stringMatching(/^MALFORMED_REQUEST: Failed credential validation checks/),
  });
});

test("a network is used by one workspace, and cannot be deleted until that has gone", async () => {
  const { call, launch, settle } = await account();
  const { network_id } = (await call("POST", "networks", NETWORK)).body;
  const workspace = await launch({ ...GCP, network_id });

  expect(await call("POST", "workspaces", { ...GCP, network_id })).toEqual(
    refused("MALFORMED_REQUEST", "already used"),
  );
  expect((await call("DELETE", workspace)).body.workspace_status).toBe("CANCELLING");
  expect((await call("DELETE", `networks/${network_id}`)).body).toContain("is being used by active workspace");
  settle();
  expect((await call("DELETE", `networks/${network_id}`)).status).toBe(200);
});

test("a failed workspace goes on existing, and cannot be updated", async () => {
  const { emulator, call, launch } = await account();
  emulator.provisioning.failVpc("vpc-a", "no route");
  const { network_id } = (await call("POST", "networks", NETWORK)).body;
  const workspace = await launch({ ...GCP, network_id });

  expect((await call("GET", workspace)).body.workspace_status).toBe("FAILED");
  expect(await call("PATCH", workspace, {})).toEqual(refused("MALFORMED_REQUEST", "no longer supported"));
});

test("an update passes over an empty map of tags", async () => {
  const { call, launch, settle } = await account();
  const workspace = await launch({ ...AWS, custom_tags: { team: "data" } });

  expect((await call("PATCH", workspace, { custom_tags: {} })).status).toBe(200);
  settle();
  expect((await call("GET", workspace)).body.custom_tags).toEqual({ team: "data" });
});

test("an update on GCP needs a mask", async () => {
  const { call, launch } = await account();
  expect(await call("PATCH", await launch(GCP), { network_connectivity_config_id: "ncc" })).toEqual(
    refused("MALFORMED_REQUEST", "update_mask"),
  );
});

test("a misspelt permission takes an assignment away", async () => {
  const { emulator, call, launch } = await account();
  emulator.provisioning.addMetastore({ isAutomatic: true });
  const { id } = emulator.accountIdentities.addGroup("analysts");
  const path = `${await launch(AWS)}/permissionassignments/principals/${id}`;

  await call("PUT", path, { permissions: ["USER", "ADMIN"] });
  expect(emulator.provisioning.workspace("prod").assignments.analysts).toBe("ADMIN");
  await call("PUT", path, { permissions: ["admin"] });
  expect(emulator.provisioning.workspace("prod").assignments).not.toHaveProperty("analysts");
});
