import { DirectStack, emulated } from "../../direct/index.js";
import { addDeployer } from "../roles/setting.js";
import { ADA, inAccount } from "./levels.js";
import { DEPLOYER, deployed, methods, nothing, one, signedInAs, together } from "./setting.js";

const service = emulated();
const ADMIN = "account_admin";
const there = (type: string, name: string, args = {}) => one(type, name, { ...inAccount(service), ...args });
const group = (name: string) => there("Group", name, { ifExists: "adopt" });
const members = ({ id, name }, held: { id: string }[], more = {}) =>
  there("GroupMembers", `in-${name}`, { groupId: id, memberIds: held.map((each) => each.id), ...more });

/** The deployer is in `inner`, which is in `outer`, and in `team`. The emulator shuts it out if it loses the role. */
function adminBy(way: "deployer" | "outer") {
  const people = service.accountIdentities;
  const { deployer, settings } = addDeployer(service);
  const ada = people.addUser(ADA);
  const [inner, outer, team] = ["inner", "outer", "team"].map((name) => people.addGroup(name));
  for (const each of [inner, team]) each.addMembers(deployer, ada);
  outer.addMembers(inner, ada);
  ({ deployer, outer })[way].edit({ roles: [ADMIN] });
  const memberships = together(
    members(inner, [deployer, ada]),
    members(outer, [inner, ada]),
    members(team, [deployer, ada]),
  );
  const held = () => [inner, outer, team].map((each) => each.members);
  return { people, deployer, ada, inner, outer, team, memberships, held, settings };
}

describe("a deployer who is an admin through groups", () => {
  test.each([false, true])("stays in those, and leaves others (inherited roles show: %s)", async (isShown) => {
    service.switches.inheritedRolesShown = isShown;
    const { deployer, memberships, held, settings } = adminBy("outer");

    const { warnings } = await (await deployed(service, memberships, settings)).destroy();

    expect(held()).toEqual([[deployer.name], ["inner"], []]);
    expect(warnings).toEqual(Array(2).fill(expect.stringContaining("leaves the one who deploys in a group")));
  });

  test.each([false, true])("stays through an update, and is then no drift (exclusive: %s)", async (exclusive) => {
    const { deployer, ada, inner, settings } = adminBy("outer");
    const stack = await deployed(service, members(inner, [deployer, ada], { exclusive }), settings);

    await stack.up(members(inner, [], { exclusive }));

    expect(inner.members).toEqual([deployer.name]);
    await stack.expectQuiet(members(inner, [], { exclusive }));
  });

  test("keeps those groups when their resources go, and no other", async () => {
    const { people, settings } = adminBy("outer");
    const stack = await deployed(service, together(...["inner", "outer", "team"].map(group)), settings);

    const { warnings } = await stack.destroy();

    expect(people.groups().map(({ name }) => name)).toEqual(["inner", "outer"]);
    expect(warnings).toEqual(Array(2).fill(expect.stringContaining("an admin, and stays")));
  });

  test("keeps every group of its own if a list shows no roles", async () => {
    const { people, outer, settings } = adminBy("outer");
    const stack = await deployed(service, group("team"), settings);
    const [before, after] = [[], [ADMIN]].map((roles) => () => outer.edit({ roles }));
    // The role is on the deployer while the list is made, so that the list is answered and does not show it.
    const swap = (change: () => void, roles: string[]) => () => {
      change();
      people.servicePrincipal("deployer").edit({ roles });
    };
    service.inject({
      method: "GET",
      path: /Groups$/,
      fault: { before: swap(before, [ADMIN]), after: swap(after, []) },
    });

    expect((await stack.destroy()).writes).toEqual([]);
  });

  test("is looked up once, and no list of groups is made for other people's removal", async () => {
    const { ada, inner, outer, team, settings } = adminBy("outer");
    const stack = await deployed(
      service,
      together(...[inner, outer, team].map((each) => members(each, [ada]))),
      settings,
    );

    const { requests } = await stack.destroy();

    expect(requests.filter(({ path }) => /ServicePrincipals\/|Groups$/.test(path))).toHaveLength(1);
  });
});

test("a deployer who has the role in its own name needs no group", async () => {
  const { people, memberships, held, settings } = adminBy("deployer");
  const stack = await deployed(service, together(memberships, group("inner")), settings);
  await stack.up(group("inner"));
  expect(held()).toEqual([[], [], []]);

  people.group("inner").addMembers(people.servicePrincipal("deployer"));
  expect(methods(await stack.destroy())).toEqual(["DELETE"]);
});

describe("the deployer's own resource", () => {
  test.each([
    ["by its application id", ({ name }) => ({ applicationId: name.toUpperCase() })],
    ["by its display name", () => ({})],
  ])("stays when it is removed, declared %s, and that takes no call", async (_how, argsOf) => {
    const { deployer, settings } = adminBy("deployer");
    const program = there("ServicePrincipal", "deployer", { ...argsOf(deployer), ifExists: "adopt" });

    const { warnings, requests } = await (await deployed(service, program, settings)).up(nothing);

    expect(warnings).toEqual([expect.stringContaining("is the one who deploys, and stays")]);
    expect(requests.filter(({ path }) => path.includes("/scim/"))).toEqual([]);
  });

  test("is not deactivated in the account", async () => {
    const { deployer, settings } = adminBy("deployer");
    const program = there("ServicePrincipal", "deployer", { ifExists: "adopt", active: false });

    const { errors } = await new DirectStack(service, settings).failing.up(program);

    expect([errors, deployer.active]).toEqual([[expect.stringContaining("would lock the deploy out")], true]);
  });

  test("is not deactivated in a workspace", async () => {
    const stack = await deployed(service, one("User", DEPLOYER, { ifExists: "adopt" }));

    const { errors, writes } = await stack.failing.up(one("User", DEPLOYER, { active: false }));

    expect([errors, writes]).toEqual([[expect.stringContaining("would lock the deploy out")], []]);
  });
});

test("with a token that names nobody, members, groups and users are removed all the same", async () => {
  service.switches.accessTokensOpaque = true;
  const { people, ada, memberships, held } = adminBy("outer");
  const user = there("User", ADA, { ifExists: "adopt" });
  const stack = await deployed(service, together(memberships, group("outer"), user), { env: service.accountEnv });
  await stack.up(group("outer"));
  expect([held(), ada.active]).toEqual([[[], [], []], false]);

  await stack.destroy();
  expect(people.groups()).toHaveLength(2);
});

test("in a workspace too, the groups that lead the deployer to admins stay, and it stays in them", async () => {
  const ada = service.addUser(ADA);
  const [inner, outer, team] = ["inner", "outer", "team"].map((name) => service.addGroup(name));
  for (const each of [inner, team]) each.addMembers(ada);
  outer.addMembers(inner);
  service.group("admins").addMembers(outer);
  const owning = ({ id, name }, member) =>
    together(
      one("Group", name, { ifExists: "adopt" }),
      one("GroupMembers", `in-${name}`, { groupId: id, memberIds: [member.id] }),
    );
  const program = together(owning(inner, ada), owning(outer, inner), owning(team, ada));

  const { warnings } = await (await deployed(service, program, signedInAs(service, ADA))).destroy();

  expect(service.groups().map(({ name, members }) => [name, members])).toEqual([
    ["inner", [ADA]],
    ["outer", ["inner"]],
  ]);
  expect(warnings).toHaveLength(4);
});
