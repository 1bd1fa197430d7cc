import * as diff from "../../src/diff";

const { asSet, conditional, inPlace, keyedBy, option, ownedByKey, replace, restart, roll } = diff;

/** One table with a field of each kind that clusters, workspaces, Elastigroups and jobs have. */
export const rules = diff.Rules.of({
  name: inPlace(),
  size: inPlace(),
  policy: option(),
  conf: restart("Spark reads it at start", { as: ownedByKey }),
  tags: inPlace({ as: diff.ownedByKeyIgnoringCase }),
  image: roll("machines boot from it"),
  location: replace("it stays in its region", { as: diff.ignoringCase }),
  network: replace("it stays in its network", { as: diff.armId, refusal: "Make another." }),
  encrypted: replace("disks are made once", { absent: false }),
  sku: conditional("there is no way back", (from, to) =>
    to === "trial" || from === "premium" ? "replace" : "inPlace",
  ),
  definition: inPlace({ as: diff.jsonText }),
  owner: inPlace({ as: diff.numberOrText }),
  schedule: inPlace({ as: diff.whole }),
  args: inPlace(),
  zones: inPlace({ as: asSet }),
  members: inPlace({ as: diff.ownedByEntry }),
  identities: inPlace({ as: keyedBy((id) => String(id).toLowerCase()) }),
  scripts: restart("they run at start", { as: keyedBy("path", { ordered: true }) }),
  tasks: inPlace({ as: keyedBy("key") }),
  "tasks.dependsOn": inPlace({ as: asSet }),
  "tasks.image": roll("tasks run in it"),
  docker: restart("containers are made at start"),
  "docker.auth.password": restart("it is used at start", { as: diff.writeOnly }),
  cloud: restart("machines are chosen at start"),
  "cloud.zone": replace("it stays in its zone", { satisfiedBy: (declared) => declared === "auto" }),
  disk: replace("disks are made once"),
  "disk.fast": replace("disks are made once", { absent: false }),
});

export const paths = (...texts) => texts.map(diff.parsePath);

/** Reconciles and writes, as an update does. */
export function converge(sides) {
  const { edits, carried } = diff.reconcile(rules, sides);
  return {
    edits: edits.map(({ cause, path, effect }) => `${cause} ${diff.formatPath(path)} ${effect}`),
    object: diff.assign(rules, sides.live, edits),
    sent: diff.assign(rules, sides.live, [...carried, ...edits]),
  };
}
