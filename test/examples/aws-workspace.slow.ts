import { join } from "node:path";
import _ from "lodash";
import { Runtime } from "../../src/api/runtime.js";
import { emulated } from "../direct/index.js";
import { CHECKOUT, newStack } from "../engine/index.js";
import { newPrefix, Workspace } from "../live/workspace.js";
import {
  AWS_CONFIG,
  contents,
  EDSGER,
  expectedContents,
  GRACE,
  leftInAccount,
  LESS_ONE_CLUSTER,
  LESS_ONE_USER,
  sorted,
} from "./aws.js";

const service = emulated({ clock: "real", metastore: true });

const DATABASE = "com.amazonaws.vpce.eu-west-1.vpce-svc-0a1b2c3d4e5f6a7b8";
const HARDENING = {
  officeAddresses: JSON.stringify(["203.0.113.0/24"]),
  ciAddresses: JSON.stringify(["198.51.100.7"]),
  repository: "acme/data",
  privateServices: JSON.stringify({ "db.example.com": DATABASE }),
};

/** Signs in as a GitHub Actions job of that repository would, and gives the name under which the workspace knows it. */
async function signInFrom(repository: string, clientId: string): Promise<string | undefined> {
  const DATABRICKS_OIDC_TOKEN = service.idToken({
    iss: "https://token.actions.githubusercontent.com",
    sub: `repo:${repository}:environment:prod`,
    aud: service.accountId,
  });
  const env = {
    DATABRICKS_HOST: service.url,
    DATABRICKS_WORKSPACE_ID: service.provisioning.workspace("analytics").id,
    DATABRICKS_CLIENT_ID: clientId,
    DATABRICKS_OIDC_TOKEN,
  };
  return new Workspace(new Runtime({ env }), newPrefix()).me();
}

async function expectHardened(clientId: string): Promise<void> {
  const { id } = service.provisioning.workspace("analytics");
  const { ipLists, conf, settings } = service.workspace(id);
  expect(["203.0.113.99", "198.51.100.7", "192.0.2.1"].map((from) => ipLists.admits(from))).toEqual([
    true,
    true,
    false,
  ]);
  expect(conf.all()).toMatchObject({ maxTokenLifetimeDays: "30", enableResultsDownloading: "false" });
  expect(settings.get("disable_legacy_dbfs")).toEqual({ value: true });

  const { configs, policies } = service.networking;
  expect(policies.get(service.networking.policyOf(id)).fields).toMatchObject({
    egress: { network_access: { restriction_mode: "RESTRICTED_ACCESS" } },
  });
  expect(configs.get("analytics").rules.list()).toMatchObject([{ fields: { endpoint_service: DATABASE } }]);

  expect(service.ruleSet(`servicePrincipals/${clientId}`).rules).toMatchObject({
    "roles/servicePrincipal.user": ["groups/engineers"],
  });
  expect(await signInFrom("acme/data", clientId)).toBe(clientId);
  await expect(signInFrom("acme/website", clientId)).rejects.toThrow(/federation policy/i);
}

test("a hardened workspace comes up in one deploy, loses a user and a cluster, and then all of it goes", async () => {
  const folder = join(CHECKOUT, "examples/aws-workspace");
  const { accountId, metastoreId } = service;
  const stack = await newStack(service, {
    folder,
    env: service.accountEnv,
    config: { ...AWS_CONFIG, ...HARDENING, accountId, metastoreId },
  });
  service.networking.approveTarget(DATABASE);

  const preview = await stack.preview(undefined, { env: _.mapValues(service.accountEnv, () => undefined) });
  expect(preview).toMatchObject({ requests: [], warnings: [] });

  const { changes: made, outputs } = await stack.up();
  const ciClientId = service.accountIdentities
    .servicePrincipals()
    .find(({ name }) => name === outputs.ciClientId)?.name;
  expect(made).toEqual(preview.changes);
  expect(outputs).toEqual({ url: service.url, ciClientId });
  expect(contents(service)).toEqual(expectedContents([GRACE, EDSGER], ["etl", "adhoc"]));
  await expectHardened(String(ciClientId));

  const config = { ...LESS_ONE_USER, ...LESS_ONE_CLUSTER };
  const { changes, writes } = await stack.up(undefined, { config });
  expect(changes).toEqual({
    [EDSGER]: "delete",
    "GroupMembers:analysts": "update",
    "Permissions:analysts": "update",
    "Cluster:adhoc": "delete",
    "Permissions:adhoc": "delete",
  });
  // A user who is in no assigned group leaves the workspace, so the grant on the directory goes with no write.
  expect(sorted(writes)).toEqual([
    "PATCH scim/v2/Groups/:id",
    "PATCH scim/v2/Users/:id",
    "POST /api/2.1/clusters/permanent-delete",
    "PUT /api/2.0/permissions/clusters/:id",
  ]);
  expect(contents(service)).toEqual(expectedContents([GRACE], ["etl"]));
  await stack.expectQuiet(undefined, { config });

  const { warnings } = await stack.destroy({ env: { DATABRICKS_CLIENT_SECRET: service.rotateClientSecret() } });
  const { configs, policies } = service.networking;
  expect({
    warnings,
    left: leftInAccount(service),
    networking: _.map([...configs.list(), ...policies.list()], "name"),
    state: stack.resources(),
  }).toEqual({
    warnings: [expect.stringMatching(/WorkspaceConf "analytics" keeps .*cannot unset/)],
    left: [],
    networking: ["default-policy"],
    state: [],
  });
});
