import { DirectStack, emulated } from "../../direct/index.js";
import { ADA, inAccount } from "../access/levels.js";
import { deployed, nothing, one, patches, together } from "../access/setting.js";
import { addDeployer, profileArn } from "./setting.js";

const service = emulated();
const ADMIN = "account_admin";
const inTheAccount = (args: object, name = "admins") => one("Roles", name, { ...inAccount(service), ...args });

describe("the deployer's own account_admin", () => {
  /** The deployer is an admin in this one way, so the emulator shuts it out if the role goes. */
  function adminBy(way: string) {
    const { deployer, settings } = addDeployer(service);
    const [inner, outer] = ["inner", "outer"].map((name) => service.accountIdentities.addGroup(name));
    inner.addMembers(deployer);
    outer.addMembers(service.accountIdentities.addUser(ADA), inner);
    const holder = { itself: deployer, "its group": inner, "a group above its own": outer }[way];
    holder.edit({ roles: [ADMIN] });
    const principal = way === "itself" ? { servicePrincipalId: holder.id } : { groupId: holder.id };
    return { holder, principal, settings };
  }

  describe.each(["itself", "its group", "a group above its own"])("held by %s", (way) => {
    test.each(["an update", "a destroy"])("stays through %s, which takes the other roles", async (how) => {
      const { holder, principal, settings } = adminBy(way);
      const stack = await deployed(service, inTheAccount({ ...principal, roles: [ADMIN, "billing_admin"] }), settings);
      const next = how === "an update" ? inTheAccount({ ...principal, roles: [] }) : nothing;

      const { warnings } = await stack.up(next);

      expect(holder.roles).toEqual([ADMIN]);
      expect(warnings).toEqual([expect.stringMatching(/leaves account_admin with .*the one who deploys/)]);
      await stack.expectQuiet(next);
    });

    test("is no drift under exclusive", async () => {
      const { holder, principal, settings } = adminBy(way);
      holder.edit({ roles: [ADMIN, "theirs"] });
      const program = inTheAccount({ ...principal, roles: ["billing_admin"], exclusive: true });
      const stack = await deployed(service, program, settings);
      expect(holder.roles).toEqual([ADMIN, "billing_admin"]);
      await stack.expectQuiet(program);
    });
  });

  test("stays when the resource moves to another principal", async () => {
    const { holder, principal, settings } = adminBy("its group");
    const stack = await deployed(service, inTheAccount({ ...principal, roles: [ADMIN] }), settings);
    const ada = service.accountIdentities.user(ADA);
    await stack.up(inTheAccount({ userId: ada.id, roles: [ADMIN] }));
    expect([holder.roles, ada.roles]).toEqual([[ADMIN], [ADMIN]]);
  });

  test("is told by an Entra token too", async () => {
    const env = { ...service.azureEnv, DATABRICKS_CLOUD: "azure" };
    const own = service.accountIdentities.addServicePrincipal("entra", { applicationId: service.entra.clientId });
    const stack = await deployed(service, inTheAccount({ servicePrincipalId: own.id, roles: [ADMIN] }), { env });
    await stack.destroy();
    expect(own.roles).toEqual([ADMIN]);
  });

  test("is not that of a user or a group beside it, even if groups hold each other", async () => {
    const { settings } = adminBy("itself");
    const people = service.accountIdentities;
    const [ada, a, b] = [people.user(ADA), people.addGroup("a"), people.addGroup("b")];
    a.addMembers(b, ada);
    b.addMembers(a);
    const program = together(
      inTheAccount({ userId: ada.id, roles: [ADMIN] }, "ada"),
      inTheAccount({ groupId: a.id, roles: [ADMIN] }),
    );
    const stack = await deployed(service, program, settings);
    expect((await stack.destroy()).warnings).toEqual([]);
    expect([ada.roles, a.roles]).toEqual([[], []]);
  });

  test("could be anyone's if the token names nobody, so it goes only by hand", async () => {
    service.switches.accessTokensOpaque = true;
    const ada = service.accountIdentities.addUser(ADA);
    const stack = await deployed(service, inTheAccount({ userId: ada.id, roles: [ADMIN] }), {
      env: service.accountEnv,
    });

    const { errors, writes } = await stack.failing.destroy();

    expect({ errors, writes }).toEqual({
      errors: [expect.stringMatching(/names nobody.*account console/)],
      writes: [],
    });
    ada.edit({ roles: [] });
    expect((await stack.destroy()).writes).toEqual([]);
  });
});

test("a role that shows only through a group is granted all the same", async () => {
  service.switches.inheritedRolesShown = true;
  const ada = service.accountIdentities.addUser(ADA);
  service.accountIdentities.addGroup("admins", { roles: [ADMIN] }).addMembers(ada);
  const stack = await deployed(service, inTheAccount({ userId: ada.id, roles: [ADMIN] }), { env: service.accountEnv });
  expect(ada.roles).toEqual([ADMIN]);
  await stack.destroy();
  expect(ada.roles).toEqual([]);
});

test("a role that moves to another resource is never taken away", async () => {
  const args = { groupId: service.addGroup("team").id, roles: [profileArn("etl")] };
  const stack = await deployed(service, one("Roles", "old", args));
  expect((await stack.up(one("Roles", "new", args))).writes).toEqual([]);
});

test("a role stays text in the filter that removes it", async () => {
  const role = 'x" or value sw "';
  const team = service.addGroup("team", { roles: ["theirs"] });
  const stack = await deployed(service, one("Roles", "team", { groupId: team.id, roles: [role] }));
  expect(patches(await stack.destroy())).toEqual([[{ op: "remove", path: `roles[value eq ${JSON.stringify(role)}]` }]]);
  expect(team.roles).toEqual(["theirs"]);
});

test("a grant that the service accepts and drops fails the deploy", async () => {
  const team = service.addGroup("team");
  service.inject({ method: "PATCH", path: /Groups/, fault: { after: () => team.edit({ roles: [] }) } });
  const program = one("Roles", "team", { groupId: team.id, roles: [profileArn("etl")] });
  const stack = new DirectStack(service);
  expect((await stack.failing.up(program)).errors).toEqual([expect.stringContaining("reads do not show it")]);
  await stack.up(program);
  expect(team.roles).toEqual([profileArn("etl")]);
});

test("a principal that is not in the workspace is named, with the fix", async () => {
  const { id } = service.accountIdentities.addGroup("elsewhere");
  const { errors } = await new DirectStack(service).failing.up(one("Roles", "team", { groupId: id, roles: ["a"] }));
  expect(errors).toEqual([expect.stringMatching(/not in the workspace.*assigned to the workspace first/)]);
});

test.each([
  [{ roles: [ADMIN] }, /roles\[0\] is a role of the account.*Give account/],
  [{ roles: [profileArn("etl")], account: { accountId: "a" } }, /roles\[0\] is an instance profile.*Give workspace/],
  [{ roles: ["account-admin"], account: { accountId: "a" } }, /Did you mean "account_admin"/],
  [{ roles: ["roles/group.manager"] }, /Grant it with RuleSet/],
  [{ roles: [], userId: "2" }, /userId and groupId, which exclude each other/],
  [{ role: ADMIN }, /List every role of the principal in roles/],
])("preview refuses %j", async (args, message) => {
  const { errors } = await new DirectStack(service).failing.preview(one("Roles", "bad", { groupId: "1", ...args }));
  expect(errors.join()).toMatch(message);
});
