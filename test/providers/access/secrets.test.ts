import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { ADA } from "./levels.js";
import { AWKWARD_NAMES, deployed, DEPLOYER, nothing, one, signedInAs, together } from "./setting.js";

const service = emulated({ cloud: "azure" });
const PUT = "POST /api/2.0/secrets/put";
const VAULT = {
  resourceId: "/subscriptions/s/resourceGroups/rg/providers/Microsoft.KeyVault/vaults/acme",
  dnsName: "https://acme.vault.azure.net/",
};

const password = (more = {}, options = {}) =>
  one("Secret", "password", { scope: "etl", stringValue: "hunter2", ...more }, options);
const acl = (principal, permission = "READ", name = principal) =>
  one("SecretAcl", name, { scope: "etl", principal, permission });
const inScope =
  (...programs) =>
  async (declare) => {
    await declare("SecretScope", "etl");
    await together(...programs)(declare);
  };

describe("a secret", () => {
  test.each([false, true])("that someone overwrites is drift, and is put back (time as text: %s)", async (isText) => {
    service.switches.secretTimestampIsText = isText;
    const scope = service.addSecretScope("etl");
    const stack = await deployed(service, password());
    scope.put("password", "hunter3");

    const { warnings, writes } = await stack.refresh();
    expect({ warnings, writes }).toEqual({ warnings: [expect.stringMatching(/drifted.*stringValue/)], writes: [] });
    expect((await stack.refresh()).warnings).toEqual(warnings);
    expect(stack.stateText() + warnings.join()).not.toContain("hunter");

    expect(await stack.up(password())).toMatchObject({ writes: [PUT] });
    expect(scope.secrets).toEqual({ password: "hunter2" });
    await stack.expectQuiet(password());
  });

  test("is left to whoever rotates it, with ignoreChanges", async () => {
    const scope = service.addSecretScope("etl");
    const program = password({}, { ignoreChanges: ["stringValue"] });
    const stack = await deployed(service, program);
    scope.put("password", "rotated");
    await stack.expectQuiet(program);
    expect(scope.secrets).toEqual({ password: "rotated" });
  });

  test("of someone else is overwritten only if it is adopted", async () => {
    const scope = service.addSecretScope("etl");
    scope.put("PASSWORD", "theirs");
    const stack = new DirectStack(service);
    expect(await stack.failing.up(password())).toMatchObject({
      errors: [expect.stringContaining("ifExists")],
      writes: [],
    });
    await stack.up(password({ ifExists: "adopt" }));
    expect(scope.secrets).toEqual({ PASSWORD: "hunter2" });
  });

  test("keeps line ends, quotes and other scripts", async () => {
    const scope = service.addSecretScope("etl");
    const stringValue = `${AWKWARD_NAMES.join("\r\n")}\n`;
    await deployed(service, password({ stringValue }));
    expect(scope.secrets).toEqual({ password: stringValue });
  });

  test("takes bytes, which state does not show, and goes back to text", async () => {
    const [scope, bytesValue] = [service.addSecretScope("etl"), btoa("\0binary")];
    const program = one("Secret", "password", { scope: "etl", bytesValue });
    const stack = await deployed(service, program);
    await stack.expectQuiet(program);
    expect(scope.secrets).toEqual({ password: "\0binary" });
    expect(stack.stateText()).not.toContain(bytesValue);
    expect(await stack.up(password())).toMatchObject({ writes: [PUT], warnings: [] });
    expect(scope.secrets).toEqual({ password: "hunter2" });
  });

  test("is scrubbed from an error that echoes it", async () => {
    service.addSecretScope("etl");
    service.inject({ path: "/api/2.0/secrets/put", fault: { status: 400, message: "Cannot store hunter2." } });
    const { errors } = await new DirectStack(service).failing.up(password());
    expect(errors).toEqual([expect.stringContaining("Cannot store [secret]")]);
  });

  test("whose write landed though its deploy failed is written back when the program goes back", async () => {
    const scope = service.addSecretScope("etl");
    const stack = await deployed(service, password());
    service.inject({ path: "/api/2.0/secrets/put", fault: { status: 400, carriedOut: true } });
    await stack.failing.up(password({ stringValue: "hunter3" }));
    expect(stack.stateText()).not.toContain("hunter");
    await stack.up(password());
    expect(scope.secrets).toEqual({ password: "hunter2" });
  });

  test("is one of 100 that a refresh reads in a few calls", async () => {
    const program = inScope(
      ..._.times(100, (index) => one("Secret", `key${index}`, { scope: "etl", stringValue: "x" })),
    );
    const stack = await deployed(service, program);
    expect((await stack.expectQuiet(program)).requests.length).toBeLessThan(10);
  });
});

describe("a scope", () => {
  const filled = inScope(password(), acl("users"));
  const contents = { secrets: { password: "hunter2" }, acls: { users: "READ" } };

  test("that was deleted by hand comes back with its secrets and ACLs, or goes without an error", async () => {
    const stack = await deployed(service, filled);
    service.secretScope("etl").delete();
    await stack.up(filled, { refresh: true });
    expect(service.secretScope("etl")).toMatchObject(contents);
    service.secretScope("etl").delete();
    await stack.destroy();
    expect(stack.state).toEqual([]);
  });

  test("that is replaced under the same name gets its secrets and ACLs again", async () => {
    const stack = await deployed(service, filled);
    await stack.up(filled, { replace: "etl" });
    expect(service.secretScope("etl")).toMatchObject(contents);
    await stack.expectQuiet(filled);
  });

  test("that moves to a workspace with a namesake does not take that for itself", async () => {
    const other = service.addWorkspace();
    other.addSecretScope("etl");
    const within = ({ workspaceId }) => one("SecretScope", "etl", { workspace: { host: service.url, workspaceId } });
    const stack = await deployed(service, within(service), { env: service.accountEnv });
    expect((await stack.failing.up(within(other))).errors).toEqual([expect.stringContaining('ifExists: "adopt"')]);
  });

  test("can be held by a Key Vault, which takes no secret from here", async () => {
    const program = one("SecretScope", "etl", { keyvaultMetadata: VAULT });
    const env = { ...service.accountEnv, DATABRICKS_ACCOUNT_ID: undefined };
    const stack = await deployed(service, program, { env });
    expect(service.secretScope("etl").keyVault).toEqual({ resource_id: VAULT.resourceId, dns_name: VAULT.dnsName });
    await stack.expectQuiet(program);
    expect((await stack.failing.up(together(program, password()))).errors[0]).toMatch(/KeyVault/);
  });
});

describe("an ACL", () => {
  test("is one of many on a scope, none of which is lost", async () => {
    service.switches.secretAclWritesLost = true;
    const groups = _.times(10, (index) => service.addGroup(`team${index}`).name);
    const stack = await deployed(service, inScope(...groups.map((name) => acl(name))));
    expect(_.keys(service.secretScope("etl").acls).sort()).toEqual([DEPLOYER, ...groups]);
    await stack.up(inScope());
    expect(service.secretScope("etl").acls).toEqual({ [DEPLOYER]: "MANAGE" });
  });

  test.each(["Ada@Example.com", ...AWKWARD_NAMES])("for %s is quiet, and goes alone", async (principal) => {
    const { name } = principal.includes("@") ? service.addUser(ADA) : service.addGroup(principal);
    const program = inScope(acl(principal, "WRITE", "acl"));
    const stack = await deployed(service, program);
    service.secretScope("etl").setAcl("users", "READ");
    expect(service.secretScope("etl").acls[name]).toBe("WRITE");
    await stack.expectQuiet(program);
    await stack.up(inScope());
    expect(service.secretScope("etl").acls).toEqual({ [DEPLOYER]: "MANAGE", users: "READ" });
  });

  test("stays through a rename of its resource, and of its group", async () => {
    const group = service.addGroup("data");
    const stack = await deployed(service, inScope(acl("data", "READ", "old")));
    expect(await stack.up(inScope(acl("data", "READ", "new")))).toMatchObject({ writes: [] });
    group.edit({ displayName: "analytics" });
    expect(await stack.up(inScope(acl("analytics", "READ", "new")))).toMatchObject({ writes: [] });
  });

  test("by which the one who deploys manages the scope stays", async () => {
    service.addSecretScope("etl");
    const stack = await deployed(service, acl(DEPLOYER, "MANAGE"));
    expect(await stack.up(nothing)).toMatchObject({ writes: [], infos: [expect.stringContaining("stays")] });
  });

  test("does not lower the MANAGE of the one who deploys", async () => {
    service.addUser(ADA);
    const program = inScope(acl(ADA, "READ"));
    const stack = await deployed(service, program, signedInAs(service, ADA));
    expect(service.secretScope("etl").acls).toEqual({ [ADA]: "MANAGE" });
    await stack.expectQuiet(program);
    await stack.destroy();
  });

  test.each([
    ["removed", [], {}],
    ["lowered", [acl("users", "READ")], { users: "READ" }],
  ])(
    "of the group through which one who is not an admin manages is %s without a lock-out",
    async (_how, next, left) => {
      service.addUser(ADA);
      const shared = (acls) => async (declare) => {
        await declare("SecretScope", "etl", { initialManagePrincipal: "users" });
        await together(...acls)(declare);
      };
      const stack = await deployed(service, shared([acl("users", "MANAGE")]), signedInAs(service, ADA));
      await stack.up(shared(next));
      expect(service.secretScope("etl").acls).toEqual({ [ADA]: "MANAGE", ...left });
      await stack.destroy();
    },
  );

  test("for a principal that never appears names it", async () => {
    const { errors } = await new DirectStack(service).failing.up(inScope(acl("nobody", "READ", "acl")));
    expect(errors).toEqual([expect.stringContaining("nobody does not exist")]);
  });
});

test.each([
  ["SecretScope", { name: "my scope" }, "name must be letters"],
  ["SecretScope", { backendType: "AZURE_KEYVAULT" }, "keyvaultMetadata"],
  ["Secret", { scope: "etl", key: "a}}b", stringValue: "" }, "key must be letters"],
  ["Secret", { scope: "etl" }, "needs one of stringValue or bytesValue"],
  ["Secret", { scope: "etl", bytesValue: "not Base64" }, "must be Base64"],
  ["SecretAcl", { scope: "etl", principal: "users", permission: "read" }, '"READ"'],
])("%s is refused at preview (%#)", async (type, args, fault) => {
  const { errors, requests } = await new DirectStack(service).failing.preview(one(type, "subject", args));
  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(fault)], requests: [] });
});

test.each([
  ["SecretScope", { name: "x".repeat(129) }, "limit of 128 characters"],
  ["SecretScope", { initialManagePrincipal: "admins" }, '"users"'],
  ["Secret", { scope: "etl", stringValue: "é".repeat(64 * 1024 + 1) }, "limit of 128 KiB"],
  ["SecretAcl", { scope: "etl", principal: "users", permission: "CAN_READ" }, '"READ"'],
])("%s gets a warning at preview (%#)", async (type, args, warning) => {
  const { warnings } = await new DirectStack(service).preview(one(type, "subject", args));
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});
