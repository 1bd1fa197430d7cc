import _ from "lodash";
import { z } from "zod";
import { addGroup, addPrincipal, valuesIn } from "../fixtures.js";
import { type Bench, cannotTell, either, isRefused, listIn, type Probes, refused } from "./probe.js";

const SCIM = "2.0/preview/scim/v2";
const [CLUSTERS, POOLS] = ["allow-cluster-create", "allow-instance-pool-create"];
/** What resources compare, and may take from a list. */
const COMPARED = ["displayName", "externalId", "active", "entitlements"];
const entries = (...values: string[]) => values.map((value) => ({ value }));

/** The path of a new group, which has no members. */
const newGroup = async (bench: Bench, fields?: object) =>
  `${SCIM}/Groups/${await addGroup(bench.workspace, bench.unique(), fields)}`;

const entitledGroup = (bench: Bench) => newGroup(bench, { entitlements: entries(CLUSTERS, POOLS) });

const inactivePrincipal = async (bench: Bench) => {
  const entity = { displayName: bench.newName(), active: false };
  return `${SCIM}/ServicePrincipals/${await addPrincipal(bench.workspace, "ServicePrincipals", entity)}`;
};

const namedUser = async (bench: Bench) => {
  const entity = {
    userName: `${bench.newName()}@example.com`,
    displayName: bench.newName(),
    entitlements: entries(POOLS),
  };
  return `${SCIM}/Users/${await addPrincipal(bench.workspace, "Users", entity)}`;
};

const patch = ({ workspace }: Bench, path: string, operation: object) =>
  workspace.http.send({
    method: "PATCH",
    path: `/api/${path}`,
    body: { schemas: ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], Operations: [operation] },
  });

const postGroup = ({ workspace }: Bench, displayName: string) =>
  workspace.scim.post("Groups", { displayName }, z.object({ id: z.string() }));

/** A new group, and the operation that gives it a member. */
async function joining(bench: Bench) {
  const [group, member] = await Promise.all([newGroup(bench), addGroup(bench.workspace, bench.unique())]);
  return { group, member, join: () => patch(bench, group, { op: "add", path: "members", value: entries(member) }) };
}

export const identityProbes: Probes = {
  async identityReadsLag(bench) {
    const { id } = await postGroup(bench, bench.newName());
    return isRefused(bench.workspace.get(`${SCIM}/Groups/${id}`));
  },
  async memberReadsLag(bench) {
    const { group, member, join } = await joining(bench);
    const isShown = async () => valuesIn(await bench.workspace.get(group), "members").includes(member);
    await join();
    return !(await isShown()) && bench.workspace.until("the new member", isShown);
  },
  async idlePatchRefused(bench) {
    const { join } = await joining(bench);
    await join();
    return isRefused(join());
  },
  async scimDuplicateIs400(bench) {
    const name = bench.newName();
    await postGroup(bench, name);
    return either((await refused(postGroup(bench, name))).status, { on: 400, off: 409 });
  },
  async scimPatchAnswersEmpty(bench) {
    const answer = await patch(bench, await newGroup(bench), {
      op: "add",
      path: "entitlements",
      value: entries(POOLS),
    });
    return either(answer.status, { on: 204, off: 200 });
  },
  scimEmptyListsShown: async (bench) => "members" in (await bench.workspace.get(await newGroup(bench))),
  async scimPagesCapped({ workspace }) {
    const page = await workspace.get(`${SCIM}/Users`, { count: 101, attributes: "id" });
    if (Number(page.totalResults) <= 100) cannotTell("The workspace has no more than 100 users.");
    return either(listIn(page, "Resources").length, { on: 100, off: 101 });
  },
  async scimListsOmitFields(bench) {
    const { workspace } = bench;
    const group = await newGroup(bench, { externalId: bench.newName(), entitlements: entries(POOLS) });
    const isShort = async (path: string) => {
      const [single, query] = [
        await workspace.get(path),
        { filter: `id eq "${path.split("/").at(-1)}"`, attributes: COMPARED.join() },
      ];
      const [listed] = listIn(await workspace.get(path.replace(/\/\d+$/, ""), query), "Resources");
      if (!listed) cannotTell("The list lacks an identity that a read by id shows.");
      return COMPARED.some((field) => !_.isEqual(single[field], listed[field]));
    };
    return _.some(
      await Promise.all([group, await bench.once(namedUser), await bench.once(inactivePrincipal)].map(isShort)),
    );
  },
  async userRenameNeedsAccount(bench) {
    const [user, value] = [await bench.once(namedUser), bench.newName()];
    if (await isRefused(patch(bench, user, { op: "replace", path: "displayName", value }))) return true;
    await bench.workspace.settle();
    return (await bench.workspace.get(user)).displayName !== value;
  },
  workspaceRenameRefused: async (bench) =>
    isRefused(
      patch(bench, await bench.once(inactivePrincipal), { op: "replace", path: "displayName", value: bench.newName() }),
    ),
  createIgnoresInactive: async (bench) =>
    (await bench.workspace.get(await bench.once(inactivePrincipal))).active === true,
  booleanActiveRefused: async (bench) =>
    isRefused(patch(bench, await bench.once(inactivePrincipal), { op: "replace", path: "active", value: false })),
  async entitlementRemoveDropsAll(bench) {
    const group = await entitledGroup(bench);
    await patch(bench, group, { op: "remove", path: "entitlements", value: entries(CLUSTERS) });
    const left = _.intersection(valuesIn(await bench.workspace.get(group), "entitlements"), [CLUSTERS, POOLS]);
    return either(left.join(), { on: "", off: POOLS });
  },
  entitlementFilterRefused: async (bench) =>
    isRefused(patch(bench, await entitledGroup(bench), { op: "remove", path: `entitlements[value eq "${POOLS}"]` })),
};
