import _ from "lodash";
import { policiesOf } from "../../../src/api/compute/policies.js";
import { type LiveCluster, PACKAGES } from "../clusters.js";
import { addPolicy } from "./policies.js";
import { type Bench, cannotTell, either, isRefused, type Probes, refusalOf, refused } from "./probe.js";
import { addCluster, running, sharedPolicy, specOf, stopped } from "./shared-cluster.js";

const [FIRST, SECOND, THIRD] = PACKAGES;
const STATE_CODES = { on: "INVALID_STATE", off: "INVALID_PARAMETER_VALUE" };

async function requireState(cluster: LiveCluster, ...states: string[]): Promise<void> {
  const { state } = await cluster.details();
  if (!states.includes(String(state))) cannotTell(`The cluster was ${state} too soon.`);
}

/** What a cluster takes while it boots. It is deleted before it is up. */
async function booting(bench: Bench) {
  const idempotency_token = bench.newName();
  const cluster = await addCluster(bench, { idempotency_token });
  const isMissed = await isRefused(cluster.details());
  await bench.workspace.until("a new cluster", async () => !(await isRefused(cluster.details())));
  const twin = await addCluster(bench, { idempotency_token });
  const resize = await refusalOf(cluster.call("resize", { num_workers: 2 }));
  const edit = await refusalOf(cluster.call("edit", specOf(bench)));
  const wasPending = (await cluster.details()).state === "PENDING";
  const removal = await refusalOf(cluster.call("permanent-delete"));
  if (removal) await cluster.call("delete");
  if (twin.id !== cluster.id) await twin.call("delete");
  return {
    isMissed,
    hasTwin: twin.id !== cluster.id,
    whilePending: wasPending ? { resize, edit, removal } : undefined,
  };
}

const whilePending = async (bench: Bench) =>
  (await bench.once(booting)).whilePending ?? cannotTell("The cluster left PENDING too soon.");

/** What the shared cluster takes while it stops. */
async function stopping(bench: Bench) {
  const cluster = await running(bench);
  await cluster.call("delete");
  const pin = await refusalOf(cluster.call("pin"));
  const start = await refusalOf(cluster.call("start"));
  await requireState(cluster, "TERMINATING");
  return { pin, start };
}

async function whilePinned<T>(bench: Bench, inspect: (cluster: LiveCluster) => Promise<T>): Promise<T> {
  const cluster = await running(bench);
  await cluster.call("pin");
  return inspect(cluster).finally(() => cluster.call("unpin"));
}

async function resized(bench: Bench, size: object) {
  const cluster = await running(bench);
  await cluster.call("resize", size);
  return cluster.atRest();
}

async function installed(bench: Bench, name: string): Promise<LiveCluster> {
  const cluster = await running(bench);
  const status = await cluster.install(name);
  return status === "INSTALLED" ? cluster : cannotTell(`The install of ${name} ended in ${status}.`);
}

/** In the order that takes the fewest starts of the shared cluster: it runs, restarts and stops. */
export const clusterStateProbes: Probes = {
  async oversizePageRefused({ workspace }) {
    await workspace.get("2.1/clusters/list", { page_size: 100 });
    return isRefused(workspace.get("2.1/clusters/list", { page_size: 101 }));
  },
  readAfterCreateLags: async (bench) => (await bench.once(booting)).isMissed,
  idempotencyTokenHonoured: async (bench) => !(await bench.once(booting)).hasTwin,
  busyResizeIsInvalidParameter: async (bench) =>
    either((await whilePending(bench)).resize?.code, { on: STATE_CODES.off, off: STATE_CODES.on }),
  async stateErrorsReworded(bench) {
    const { edit } = await whilePending(bench);
    return edit?.code === "INVALID_STATE" ? !/pending/i.test(edit.detail) : cannotTell("The edit gave no such error.");
  },
  busyClusterRefusesDelete: async (bench) =>
    either((await whilePending(bench)).removal?.code, { on: "INVALID_STATE", off: undefined }),

  pinnedByShown: (bench) => whilePinned(bench, async (cluster) => "pinned_by_user_name" in (await cluster.details())),
  pinnedDeleteIsInvalidState: (bench) =>
    whilePinned(bench, async (cluster) => either((await refused(cluster.call("permanent-delete"))).code, STATE_CODES)),
  async resizeAndStartCheckPolicy(bench) {
    const [cluster, id] = [await running(bench), await bench.once(sharedPolicy)];
    const rule = (rules: object) =>
      policiesOf(bench.workspace.http).edit(id, { name: bench.newName(), definition: JSON.stringify(rules) });
    await rule({ num_workers: { type: "range", maxValue: 1 } });
    return isRefused(cluster.call("resize", { num_workers: 2 })).finally(() => rule({}));
  },
  async specFollowsPartialWrites(bench) {
    const { spec = cannotTell("The cluster has no spec.") } = await resized(bench, { num_workers: 2 });
    return either<unknown>(_.get(spec, "num_workers"), { on: 2, off: 1 });
  },
  autoscalingShowsWorkers: async (bench) =>
    "num_workers" in (await resized(bench, { autoscale: { min_workers: 1, max_workers: 2 } })),
  async reinstallKeepsRemoval(bench) {
    const cluster = await installed(bench, SECOND);
    await cluster.change("uninstall", SECOND);
    return either(await cluster.install(SECOND), { on: "UNINSTALL_ON_RESTART", off: "INSTALLED" });
  },
  async secondVersionFails(bench) {
    const [cluster, older] = [await installed(bench, FIRST), FIRST.replace("6.1", "6.0")];
    const status = await cluster.install(older).finally(() => cluster.change("uninstall", older));
    return either(status, { on: "FAILED", off: "INSTALLED" });
  },
  async librariesRestored(bench) {
    await (await installed(bench, FIRST)).call("restart");
    await bench.workspace.settle();
    return either(await (await running(bench)).outcomeOf(FIRST), { on: "RESTORED", off: "INSTALLED" });
  },

  terminatingRefusesChanges: async (bench) =>
    either((await bench.once(stopping)).pin?.code, { on: "INVALID_STATE", off: undefined }),
  startIgnoredWhileTerminating: async (bench) => (await bench.once(stopping)).start === undefined,
  async restartIgnoredUnlessRunning(bench) {
    const cluster = await stopped(bench);
    if (await isRefused(cluster.call("restart"))) return false;
    await requireState(cluster, "TERMINATED");
    return true;
  },
  async stoppedLibrariesKeepStatus(bench) {
    const cluster = await stopped(bench);
    await cluster.change("install", THIRD);
    return either((await cluster.statuses())[THIRD], { on: "INSTALLING", off: "PENDING" });
  },
  async policyLibrariesListed(bench) {
    const policy_id = await addPolicy(bench, {}, { libraries: [{ pypi: { package: FIRST } }] });
    const cluster = await addCluster(bench, { policy_id });
    try {
      await cluster.atRest();
      await requireState(cluster, "RUNNING");
      return FIRST in (await cluster.statuses());
    } finally {
      await cluster.call("delete");
    }
  },
};
