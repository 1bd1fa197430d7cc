import { join } from "node:path";
import { emulated } from "../direct/index.js";
import { CHECKOUT, newStack } from "../engine/index.js";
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
const folder = (name: string) => join(CHECKOUT, "examples/two-stacks", name);

test("a user leaves the account's stack and a cluster the workspace's, and then both go", async () => {
  const platform = await newStack(service, {
    folder: folder("account"),
    env: service.accountEnv,
    config: { ...AWS_CONFIG, accountId: service.accountId, metastoreId: service.metastoreId },
  });
  const analytics = await newStack(service, {
    folder: folder("workspace"),
    backend: platform.backend,
    env: { ...service.accountEnv, DATABRICKS_HOST: undefined, DATABRICKS_ACCOUNT_ID: undefined },
    config: { platform: platform.fullName },
  });

  const { outputs } = await platform.up();
  const { requests } = await analytics.up();
  const workspaceId = service.provisioning.workspace("analytics").id;
  expect(outputs.connection).toEqual({ host: service.url, workspaceId, accountId: service.accountId });
  expect(platform.stateText()).not.toContain("ciphertext");
  // A unified host issues a workspace's tokens under the account's path, which takes no rights in the account.
  expect(requests.filter(({ path }) => path.includes("/accounts/") && !path.startsWith("/oidc/"))).toEqual([]);
  expect(contents(service)).toEqual(expectedContents([GRACE, EDSGER], ["etl", "adhoc"]));

  const inAccount = await platform.up(undefined, { config: LESS_ONE_USER });
  const inWorkspace = await analytics.up(undefined, { config: LESS_ONE_CLUSTER });
  expect(inAccount.changes).toEqual({ [EDSGER]: "delete", "GroupMembers:analysts": "update" });
  expect(sorted(inAccount.writes)).toEqual(["PATCH scim/v2/Groups/:id", "PATCH scim/v2/Users/:id"]);
  expect(inWorkspace.changes).toEqual({
    "Permissions:analysts": "update",
    "Cluster:adhoc": "delete",
    "Permissions:adhoc": "delete",
  });
  expect(sorted(inWorkspace.writes)).toEqual([
    "POST /api/2.1/clusters/permanent-delete",
    "PUT /api/2.0/permissions/clusters/:id",
  ]);
  expect(contents(service)).toEqual(expectedContents([GRACE], ["etl"]));
  await analytics.expectQuiet(undefined, { config: LESS_ONE_CLUSTER });

  const warnings = [...(await analytics.destroy()).warnings, ...(await platform.destroy()).warnings];
  expect({ warnings, left: leftInAccount(service) }).toEqual({ warnings: [], left: [] });
});
