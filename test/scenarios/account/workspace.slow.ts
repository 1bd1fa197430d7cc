import _ from "lodash";
import {
  AwsCredentials,
  AwsNetwork,
  AwsStorage,
  AwsWorkspace,
  type AwsWorkspaceArgs,
  ClusterPolicy,
  MetastoreAssignment,
  WorkspaceAssignment,
} from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { brief, network, REGION, ROLE } from "../../providers/account/parts.js";

const service = emulated({ clock: "real" });

test("a workspace keeps its contents through a new tag and a new network, and takes them along when it is replaced", async () => {
  const metastoreId = service.provisioning.addMetastore();
  const principalId = service.accountIdentities.addGroup("analysts").id;
  const account = { accountId: service.accountId, host: service.url, auth: { type: "oauth-m2m" } };
  const platform =
    (letter: string, args: Partial<AwsWorkspaceArgs> = {}) =>
    () => {
      const workspace = new AwsWorkspace("prod", {
        awsRegion: REGION,
        credentials: new AwsCredentials("role", { account, roleArn: ROLE }),
        storage: new AwsStorage("root", { account, bucketName: "acme-root" }),
        network: new AwsNetwork("private", { account, ...network(letter) }),
        customTags: { network: letter },
        ...args,
      });
      const metastore = new MetastoreAssignment("unity", { workspace, metastoreId });
      new WorkspaceAssignment("analysts", { workspace, principalId }, { dependsOn: metastore });
      new ClusterPolicy("small", { workspace: workspace.connection, definition: {} });
      return _.pick(workspace, "connection", "url", "workspaceId");
    };
  // With no account in the environment, everything has it from the credentials.
  const stack = await newStack(service, { env: { ...service.accountEnv, DATABRICKS_ACCOUNT_ID: undefined } });

  const { outputs } = await stack.up(platform("a"));
  const { id: workspaceId, assignments } = service.provisioning.workspace("prod");
  expect(outputs).toEqual({ connection: { ...account, workspaceId }, url: service.url, workspaceId });
  expect(assignments.analysts).toBe("USER");

  const preview = await stack.preview(platform("b"));
  expect(preview).toMatchObject({ requests: [] });
  expect(preview.changes).toEqual({ private: "replace", prod: "update" });
  expect(preview.warnings.filter((warning) => warning.includes("may be replaced"))).toEqual([]);

  const moved = await stack.up(platform("b"));
  expect(brief(moved.writes)).toEqual(["POST networks", "PATCH workspaces/:id", "DELETE networks/:id"]);
  expect(moved.outputs).toEqual(outputs);

  const refused = await stack.failing.preview(platform("b", { awsRegion: "us-east-1" }));
  expect(refused.output).toMatch(/AwsWorkspace "prod" would be destroyed and made again, because awsRegion changed/);

  const replacing = platform("b", { awsRegion: "us-east-1", allowReplace: true });
  const replaced = await stack.up(replacing);
  const next = service.provisioning.workspace("prod");
  expect(replaced.outputs.workspaceId).toBe(next.id);
  expect(next).toMatchObject({ details: { aws_region: "us-east-1" }, metastore: { metastoreId } });
  expect(next.assignments.analysts).toBe("USER");
  expect(service.workspace(next.id).policies()).toHaveLength(1);

  next.delete();
  await stack.refresh();
  expect(_.map(stack.resources(), ({ urn }) => urn.split("::").at(-1)).sort()).toEqual(["private", "role", "root"]);
});
