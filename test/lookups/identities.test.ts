import { getCurrentUser, getGroup, getServicePrincipal, getUser } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { withEnvironment } from "../engine/environment.js";
import { temporaryFolder } from "../engine/folders.js";
import { ADA, APPLICATION, inAccount } from "../providers/access/levels.js";
import { AWKWARD_NAMES, DEPLOYER, signedInAs } from "../providers/access/setting.js";

const service = emulated();
const as = (token: string) => ({ workspace: { host: service.url, auth: { token } } });
const here = () => as(service.token);

test("getCurrentUser tells a user from a service principal", async () => {
  expect(await getCurrentUser(here())).toMatchObject({
    id: service.user(DEPLOYER).id,
    alphanumeric: "deployer",
    home: `/Users/${DEPLOYER}`,
    aclPrincipalId: `users/${DEPLOYER}`,
    workspaceUrl: service.url,
  });
  service.addServicePrincipal("robot", { applicationId: APPLICATION });
  expect(await getCurrentUser(as(signedInAs(service, APPLICATION).env.DATABRICKS_TOKEN))).toMatchObject({
    userName: APPLICATION,
    aclPrincipalId: `servicePrincipals/${APPLICATION}`,
  });
});

test("getUser finds a user by name, whatever its case, or by id", async () => {
  const { id } = service.addUser("ada.lovelace+db@example.com", { externalId: "okta-1", active: false });
  const byName = await getUser({ ...here(), userName: "Ada.Lovelace+DB@Example.com" });
  expect(byName).toMatchObject({ id, externalId: "okta-1", active: false, alphanumeric: "ada_lovelace_db" });
  expect(await getUser({ ...here(), userId: id })).toEqual(byName);
});

test("getServicePrincipal does not choose among namesakes", async () => {
  const { id } = service.addServicePrincipal("robot", { applicationId: APPLICATION });
  expect(await getServicePrincipal({ ...here(), displayName: "Robot" })).toMatchObject({ applicationId: APPLICATION });
  service.addServicePrincipal("robot");
  await expect(getServicePrincipal({ ...here(), displayName: "robot" })).rejects.toThrow("more than one");
  expect(await getServicePrincipal({ ...here(), applicationId: APPLICATION.toUpperCase() })).toMatchObject({ id });
  expect(await getServicePrincipal({ ...here(), scimId: id })).toMatchObject({ applicationId: APPLICATION });
});

test("getGroup sorts members by kind, and counts what the groups above it give, even in a loop", async () => {
  const [ada, robot] = [service.addUser(ADA), service.addServicePrincipal("robot")];
  const team = service.addGroup("team", { entitlements: ["workspace-access"] });
  const [division, company] = [service.addGroup("division"), service.addGroup("company")];
  company.edit({ entitlements: ["allow-cluster-create"] });
  company.addMembers(division);
  division.addMembers(team);
  team.addMembers(ada, robot, company);

  expect(await getGroup({ ...here(), displayName: "team" })).toMatchObject({
    users: [ada.id],
    servicePrincipals: [robot.id],
    childGroups: [company.id],
    groups: expect.arrayContaining([division.id, company.id]),
    workspaceAccess: true,
    allowClusterCreate: true,
  });
  expect(await getGroup({ ...here(), displayName: "team", recursive: false })).toMatchObject({
    groups: [division.id],
    allowClusterCreate: false,
  });
});

test("getGroup gives the members of an account's group, which its list leaves out", async () => {
  const people = service.accountIdentities;
  people.addGroup("data").addMembers(people.addUser(ADA));
  const env = { ...service.accountEnv, HOME: temporaryFolder() };
  const found = await withEnvironment(env, () => getGroup({ ...inAccount(service), displayName: "data" }));
  expect(found).toMatchObject({ id: people.group("data").id, members: [people.user(ADA).id] });
});

describe("one who is not an admin", () => {
  const signedIn = (name = service.addUser("grace@example.com").name) => as(service.signInAs(name).DATABRICKS_TOKEN);

  test("finds a group, a user and a service principal, by filtered lists", async () => {
    const [group, ada] = [service.addGroup("data", { externalId: "okta-7" }), service.addUser(ADA)];
    const { id } = service.addServicePrincipal("robot", { applicationId: APPLICATION });
    group.addMembers(ada);
    const at = signedIn();
    expect(await getGroup({ ...at, displayName: "Data" })).toMatchObject({ id: group.id, externalId: "", members: [] });
    for (const by of [{ userName: ADA }, { userId: ada.id }])
      expect(await getUser({ ...at, ...by })).toMatchObject({ id: ada.id, home: `/Users/${ADA}` });
    for (const by of [{ displayName: "robot" }, { applicationId: APPLICATION }, { scimId: id }])
      expect(await getServicePrincipal({ ...at, ...by })).toMatchObject({ id, applicationId: APPLICATION });
    expect(service.requests.filter(({ status, query }) => status === 200 && !query.filter)).toEqual([]);
    await expect(getUser({ ...at, userId: "404" })).rejects.toThrow("no user of that id");
  });

  test("is told so where service principals are listed to admins alone", async () => {
    service.switches.servicePrincipalListNeedsAdmin = true;
    const found = getServicePrincipal({ ...signedIn(), displayName: "robot" });
    await expect(found).rejects.toThrow("only accessible by admins");
  });
});

test.each(AWKWARD_NAMES)("the name %s reaches the service as one string of a filter", async (displayName) => {
  service.addGroup("bystanders");
  const { id } = service.addGroup(displayName);
  expect(await getGroup({ ...here(), displayName })).toMatchObject({ id, displayName });
  expect(JSON.parse(String(service.requests[0].query.filter).replace("displayName eq ", ""))).toBe(displayName);
});

test("a name that nobody has is an error that says where it was sought", async () => {
  await expect(getUser({ ...here(), userName: ADA })).rejects.toThrow("no user of that userName in the workspace");
});

test("none or two ways to name a principal are refused before any call", async () => {
  await expect(getUser(here())).rejects.toThrow("needs one of userName or userId");
  await expect(getServicePrincipal({ ...here(), scimId: "1", displayName: "a" })).rejects.toThrow("exclude each other");
  expect(service.requests).toEqual([]);
});
