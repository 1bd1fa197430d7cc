// Compiled by types.test.ts and never run. A line that is expected to fail, and compiles, is an error too.
import type { Output, StackReference } from "@pulumi/pulumi";
import {
  type AccountConnection,
  accountFrom,
  AwsCredentials,
  type AwsWorkspace,
  type AzureWorkspace,
  Cluster,
  type GcpWorkspace,
  getSparkVersionOutput,
  Group,
  MetastoreAssignment,
  type WorkspaceConnection,
  workspaceFrom,
} from "pulumi-plumbline";

declare const stack: StackReference;
declare const account: AccountConnection;
declare const workspace: WorkspaceConnection;
declare const made: AzureWorkspace | AwsWorkspace | GcpWorkspace;
declare const roleArn: string, metastoreId: string;

new Cluster("plain", { workspace });
new Cluster("made", { workspace: made.connection });
new Cluster("other stack", { workspace: workspaceFrom(stack, "connection", { profile: "team" }) });
new Cluster("by parts", { workspace: { host: made.url, workspaceId: made.workspaceId } });
getSparkVersionOutput({ workspace: made.connection });
new AwsCredentials("plain", { account, roleArn });
new AwsCredentials("other stack", { account: accountFrom(stack, "account"), roleArn });
new Group("of the account", { account });
new Group("of the workspace", { workspace });
new MetastoreAssignment("made", { account, workspace: made, metastoreId });
export const texts: Output<string>[] = [made.url, made.workspaceId, made.connection.host];

// @ts-expect-error An account is not a workspace,
new Cluster("plain", { workspace: account });
// @ts-expect-error nor as an output,
new Cluster("other stack", { workspace: accountFrom(stack, "account") });
// @ts-expect-error nor as a promise,
new Cluster("promised", { workspace: Promise.resolve(account) });
// @ts-expect-error nor in a lookup,
getSparkVersionOutput({ workspace: account });
// @ts-expect-error nor where either level will do.
new Group("of the workspace", { workspace: account });

// @ts-expect-error A workspace is not an account,
new AwsCredentials("plain", { account: workspace, roleArn });
// @ts-expect-error nor as an output,
new AwsCredentials("made", { account: made.connection, roleArn });
// @ts-expect-error nor from another stack,
new Group("of the account", { account: workspaceFrom(stack, "connection") });
// @ts-expect-error nor if it names its account.
new Group("of the account", { account: { ...workspace, accountId: account.accountId } });

// @ts-expect-error An address alone is not a connection.
new Cluster("address", { workspace: made.url });
// @ts-expect-error A cluster lives in no account.
new Cluster("astray", { account });
// @ts-expect-error A connection holds no client secret.
workspaceFrom(stack, "connection", { clientSecret: "hunter2" });
