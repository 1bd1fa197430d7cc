import { objectsOf } from "../../../src/api/files/objects.js";
import { addDirectory, addGroup, grant, levelsAt } from "../fixtures.js";
import { deletedJob } from "./jobs.js";
import { type Bench, either, listIn, type Probes, refusalOf, refused } from "./probe.js";

const WHEN_GONE = [400, 403, 404];

/** A new directory, on which a new group has just been granted `CAN_EDIT`. */
async function granted(bench: Bench) {
  const { workspace } = bench;
  const [name, { grants }] = [bench.unique(), await addDirectory(workspace, bench.unique())];
  await addGroup(workspace, name);
  const group = workspace.name(name);
  await grant(workspace, grants, group, "CAN_EDIT");
  return { grants, group, level: async () => (await levelsAt(workspace, grants))[group] };
}

export const grantProbes: Probes = {
  async grantReadsLag(bench) {
    const { level } = await granted(bench);
    return !(await level()) && Boolean(await bench.workspace.until("the grant", level));
  },
  async patchCannotLowerGrant(bench) {
    const { grants, group } = await granted(bench);
    // The answer of the write itself cannot lag.
    const answer = await grant(bench.workspace, grants, group, "CAN_READ");
    const entry = listIn(answer, "access_control_list").find(({ group_name }) => group_name === group);
    const levels = listIn(entry ?? {}, "all_permissions").map(({ permission_level }) => permission_level);
    return either(levels.join(), { on: "CAN_EDIT", off: "CAN_READ" });
  },
  async unknownPrincipalIs404(bench) {
    const { grants } = await addDirectory(bench.workspace, bench.unique());
    const { status } = await refused(grant(bench.workspace, grants, bench.newName(), "CAN_READ"));
    return either(status, { on: 404, off: 400 });
  },
  async deletedObjectIs403(bench) {
    const { workspace } = bench;
    const { path, grants } = await addDirectory(workspace, bench.unique());
    await workspace.get(grants);
    await objectsOf(workspace.http).remove(path);
    return (await refused(workspace.get(grants), WHEN_GONE)).status === 403;
  },
  async deletedObjectKeepsGrants(bench) {
    const read = (id: string) => bench.workspace.get(`2.0/permissions/jobs/${id}`);
    const { id } = await deletedJob(bench, read);
    return (await refusalOf(read(id), WHEN_GONE)) === undefined;
  },
};
