import { setImmediate } from "node:timers/promises";
import { runInThisContext } from "node:vm";
import * as pulumi from "@pulumi/pulumi";
import { accountFrom, workspaceFrom } from "../../src/index.js";
import { settled } from "../../src/sdk-internals/outputs.js";

const STACK = "acme/platform/prod";
const WORKSPACE = { host: "https://adb-42.7.azuredatabricks.net", workspaceId: "42" };
const ACCOUNT = { host: "https://accounts.azuredatabricks.net", accountId: "a1" };

let references = 0;
const exported = new Map<string, object>();
beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: name, state: { ...inputs, ...exported.get(name) } }),
    call: () => ({}),
  }),
);

function exporting(outputs, secretOutputNames = []) {
  const name = `reference-${references++}`;
  exported.set(name, { outputs, secretOutputNames });
  return new pulumi.StackReference(name, { name: STACK });
}

/** A refusal reaches Pulumi's runtime as unhandled rejections, so this listens for those in jest's place. */
async function refusalOf(read: () => pulumi.Output<unknown>): Promise<string> {
  const realProcess: NodeJS.Process = runInThisContext("process");
  const jestListeners = realProcess.listeners("unhandledRejection");
  const messages = new Set<string>();
  realProcess.removeAllListeners("unhandledRejection").on("unhandledRejection", ({ message }) => messages.add(message));
  try {
    await expect(settled(read())).rejects.toMatchObject({ hideStack: true });
    await setImmediate();
  } finally {
    realProcess.removeAllListeners("unhandledRejection");
    for (const listener of jestListeners) realProcess.on("unhandledRejection", listener);
  }
  return [...messages].join("\n");
}

describe.each([
  ["workspaceFrom", workspaceFrom, WORKSPACE],
  ["accountFrom", accountFrom, ACCOUNT],
])("%s", (_name, from, address) => {
  test("takes the address, and neither the other stack's identity nor fields that it does not know", async () => {
    const theirs = { ...address, auth: { profile: "theirs", clientId: "theirs" }, novel: true };
    const connection = from(exporting({ connection: theirs, password: "hunter2" }, ["password"]), "connection");
    expect([await settled(connection), await pulumi.isSecret(connection)]).toEqual([address, false]);
  });

  test("takes a token, which stays secret, unless this stack names an identity", async () => {
    const stack = exporting({ connection: { ...address, auth: { token: "dapi-theirs", profile: "theirs" } } }, [
      "connection",
    ]);
    expect(await settled(from(stack, "connection"))).toEqual({ ...address, auth: { token: "dapi-theirs" } });
    expect(await pulumi.isSecret(from(stack, "connection"))).toBe(true);
    expect(await settled(from(stack, "connection", { profile: "mine" }))).toEqual({
      ...address,
      auth: { profile: "mine" },
    });
  });

  test.each([
    [{ name: "x", url: "y" }, "name and url"],
    [{}, "none"],
  ])("refuses a missing output, and lists those of %j", async (outputs, listed) => {
    expect(await refusalOf(() => from(exporting(outputs), "connection"))).toContain(
      `Stack "${STACK}" has no output "connection" (it has ${listed}). Have that stack export`,
    );
  });
});

test.each([
  [workspaceFrom, ACCOUNT, "Read that with accountFrom."],
  [workspaceFrom, WORKSPACE.host, "it is not an object."],
  [workspaceFrom, [WORKSPACE], "it is not an object."],
  [workspaceFrom, { workspaceId: "42" }, "host is required"],
  [workspaceFrom, { ...WORKSPACE, workspaceId: "dapi-hidden" }, "workspaceId must hold digits only"],
  [workspaceFrom, { ...WORKSPACE, workspaceId: 42 }, "workspaceId must be text"],
  [workspaceFrom, { ...WORKSPACE, auth: { token: ["dapi-hidden"] } }, "auth.token must be text"],
  [accountFrom, { ...WORKSPACE, accountId: "a1" }, "Read that with workspaceFrom."],
  [accountFrom, "dapi-hidden", "it is not an object."],
  [accountFrom, { host: ACCOUNT.host }, "accountId is required"],
])("%p refuses %j, naming the stack and the output and quoting no value", async (from, value, why) => {
  const message = await refusalOf(() => from(exporting({ platform: value }), "platform"));
  expect(message).toMatch(`The output "platform" of stack "${STACK}" is not a`);
  expect(message).toContain(why);
  expect(message).not.toContain("dapi-hidden");
});
