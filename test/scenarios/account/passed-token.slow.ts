import * as pulumi from "@pulumi/pulumi";
import { AwsWorkspace, Directory, Token, workspaceFrom } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { SERVERLESS } from "../../providers/account/parts.js";

const service = emulated({ clock: "real" });

test("a token that one stack passes to another on purpose signs that one in, and stays encrypted in both", async () => {
  const platform = await newStack(service, { name: "platform", env: service.accountEnv });
  const team = await newStack(service, {
    name: "team",
    backend: platform.backend,
    env: { DATABRICKS_TOKEN: undefined },
  });

  const exported = await platform.up(() => {
    const { connection } = new AwsWorkspace("prod", SERVERLESS);
    const { tokenValue } = new Token("team", { workspace: connection, lifetimeSeconds: 3600 });
    return { connection: connection.apply((address) => ({ ...address, auth: { token: tokenValue } })) };
  });
  const deployed = await team.up(() => {
    const workspace = workspaceFrom(new pulumi.StackReference(platform.fullName), "connection");
    new Directory("team", { workspace, path: "/Teams/data" });
  });

  const { token } = (exported.outputs.connection as { auth: { token: string } }).auth;
  expect(deployed.requests.at(-1)).toMatchObject({
    workspace: service.provisioning.workspace("prod").id,
    headers: { authorization: `Bearer ${token}` },
  });
  for (const text of [platform.stateText(), team.stateText(), exported.output, deployed.output]) {
    expect(text).not.toContain(token);
  }
});
