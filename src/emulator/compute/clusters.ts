import _ from "lodash";
import { z } from "zod";
import { readFields } from "../kernel/fields";
import { invalidParameter, invalidState, type Refusal } from "../kernel/reply";
import { Cluster } from "./cluster";
import type { SpecSources } from "./spec-sources";
import { chooseSize, requireCompliance, type ResolvedSpec, resolveSpec } from "./spec";
import { Size, withSize } from "./spec-fields";

const MAX_PINNED = 100;

const CreateFields = z.object({
  idempotency_token: z.string().max(64).optional(),
  clone_from: z.object({ source_cluster_id: z.string() }).optional(),
});

const UpdateFields = z.object({ update_mask: z.string(), cluster: z.looseObject({}).default({}) });
/** A mask may name these maps and lists, but nothing inside them. */
const INSIDE_MAP_OR_LIST = /^(spark_conf|spark_env_vars|custom_tags|ssh_public_keys|init_scripts)\./;

/** The clusters of one workspace, and the writes that involve more than one cluster's state. */
export class Clusters {
  readonly #byId = new Map<string, Cluster>();

  readonly #listings = new Map<string, { clusters: Cluster[]; until: number }>();

  constructor(private readonly compute: SpecSources) {}

  all(): Cluster[] {
    return [...this.#byId.values()].filter((cluster) => !cluster.catchUp().isPurged);
  }

  /** A filtered and sorted list is cached until any cluster changes, so each further page costs only its own size. */
  listing(key: string, select: (all: Cluster[]) => Cluster[]): Cluster[] {
    const cached = this.#listings.get(key);
    if (cached && this.compute.now() < cached.until) return cached.clusters;
    const all = this.all();
    const clusters = select(all);
    this.#listings.set(key, { clusters, until: _.min(all.map((cluster) => cluster.nextChangeAt)) ?? Infinity });
    return clusters;
  }

  /** How many machines the clusters hold of each pool, by its id. */
  machinesByPool(): Map<string, number> {
    const machines = new Map<string, number>();
    for (const cluster of this.all()) {
      const { instance_pool_id, driver_instance_pool_id } = cluster.spec.effective;
      for (const id of new Set([instance_pool_id, driver_instance_pool_id]))
        if (id !== undefined) machines.set(id, (machines.get(id) ?? 0) + cluster.machinesFrom(id));
    }
    return machines;
  }

  noteChange(): void {
    if (this.#listings.size > 0) this.#listings.clear();
  }

  has({ id }: Cluster): boolean {
    return this.#byId.get(id)?.catchUp().isPurged === false;
  }

  get(id: string): Cluster {
    const cluster = this.#byId.get(id)?.catchUp();
    if (!cluster) throw this.#missing(id);
    if (cluster.isPurged) {
      throw invalidState(`Cannot access cluster ${id} that was terminated or unpinned more than 30 days ago`);
    }
    return cluster;
  }

  /** As `get`, but a read may not see a cluster that is brand new. */
  read(id: string): Cluster {
    const { switches, durations } = this.compute;
    const cluster = this.get(id);
    const lagging = switches.readAfterCreateLags && this.compute.now() < cluster.createdAt + durations.readLag;
    if (lagging && cluster.source === "API") throw this.#missing(id);
    return cluster;
  }

  resolve(sent: unknown, caller: string): ResolvedSpec {
    return resolveSpec(this.compute, sent, { caller, clusterType: "all-purpose" });
  }

  create(sent: unknown, caller: string, source = "API"): Cluster {
    const { idempotency_token: token, clone_from } = readFields(CreateFields, sent);
    if (token && this.compute.switches.idempotencyTokenHonoured) {
      const earlier = this.all().find((cluster) => cluster.idempotencyToken === token);
      if (earlier) return earlier;
    }
    const spec = this.resolve(sent, caller);
    this.#requireRoomUnderPolicy(spec, caller);
    const libraries = clone_from ? this.get(clone_from.source_cluster_id).libraries.wanted() : [];
    const cluster = new Cluster(this.compute, this.compute.datedId(), spec, caller, source, () => this.noteChange());
    cluster.idempotencyToken = token;
    for (const library of libraries) cluster.libraries.install(library);
    this.#byId.set(cluster.id, cluster);
    return cluster;
  }

  /** The cluster of one run of a job. Its specification has been checked already. */
  addForRun(spec: ResolvedSpec, caller: string): Cluster {
    const cluster = new Cluster(this.compute, this.compute.datedId(), spec, caller, "JOB", () => this.noteChange());
    this.#byId.set(cluster.id, cluster);
    return cluster;
  }

  edit(cluster: Cluster, sent: unknown, caller: string): void {
    this.#replaceSpec(cluster, sent, caller);
    cluster.snapshot = cluster.spec;
  }

  update(cluster: Cluster, body: unknown, caller: string): void {
    const { update_mask: mask, cluster: given } = readFields(UpdateFields, body);
    const paths = mask === "*" ? [] : mask.split(",");
    const bad = paths.find((path) => !/^\w+(\.\w+)*$/.test(path) || INSIDE_MAP_OR_LIST.test(path));
    if (bad !== undefined) throw invalidParameter(`Invalid path in update_mask: '${bad}'`);
    const { sent, requested } = cluster.spec;
    const { updateAppliesPolicyDefaults } = this.compute.switches;
    const spec = mask === "*" ? given : _.cloneDeep(requested);
    // Giving one kind of size switches to it.
    const gives = (field: string): boolean => paths.some((path) => path.startsWith(field) && _.has(given, path));
    if (gives("autoscale")) delete spec.num_workers;
    else if (gives("num_workers")) delete spec.autoscale;
    for (const path of paths) {
      if (_.has(given, path)) _.set(spec, path, _.get(given, path));
      else _.unset(spec, path);
    }
    spec.apply_policy_default_values = updateAppliesPolicyDefaults ? sent.apply_policy_default_values : undefined;
    this.#replaceSpec(cluster, spec, caller);
    this.#afterPartialWrite(cluster);
  }

  resize(cluster: Cluster, body: unknown, caller: string): void {
    const asked = readFields(Size, body);
    const size = chooseSize(this.compute, asked, asked.autoscale !== undefined);
    const { sent, requested, effective } = cluster.spec;
    const spec = {
      sent: withSize(sent, size),
      requested: withSize(requested, size),
      effective: withSize(effective, size),
    };
    this.#checkPolicyIfSwitched(spec);
    cluster.resize(spec, caller);
    this.#afterPartialWrite(cluster);
  }

  start(cluster: Cluster, caller: string): void {
    if (cluster.state === "TERMINATING" && this.compute.switches.startIgnoredWhileTerminating) return;
    this.#refuseJobCluster(cluster);
    this.#checkPolicyIfSwitched(cluster.spec);
    cluster.start(caller);
  }

  setPinned(cluster: Cluster, pinned: boolean, caller: string): void {
    this.refuseIfTerminating(cluster);
    const others = [...this.#byId.values()].filter((other) => other !== cluster && other.pinnedBy !== undefined);
    if (pinned && others.length >= MAX_PINNED) {
      throw invalidParameter(`Cannot pin more than ${MAX_PINNED} clusters in a workspace.`);
    }
    cluster.setPinned(pinned, caller);
  }

  delete(cluster: Cluster): void {
    if (cluster.pinnedBy !== undefined) {
      const refuse = this.compute.switches.pinnedDeleteIsInvalidState ? invalidState : invalidParameter;
      throw refuse(`Cluster ${cluster.id} is pinned. To permanently delete it, unpin the cluster first.`);
    }
    if (this.compute.switches.busyClusterRefusesDelete) cluster.requireState("RUNNING", "TERMINATED");
    this.#byId.delete(cluster.id);
    this.noteChange();
  }

  refuseIfTerminating(cluster: Cluster): void {
    if (this.compute.switches.terminatingRefusesChanges && cluster.isStopping) cluster.requireState("TERMINATED");
  }

  #missing(id: string): Refusal {
    const message = `Cluster ${id} does not exist`;
    return this.compute.switches.missingIs404 ? this.compute.missing(message) : invalidParameter(message);
  }

  #replaceSpec(cluster: Cluster, sent: unknown, caller: string): void {
    const { workspace, switches, policies } = this.compute;
    const before = cluster.spec.effective;
    this.#refuseJobCluster(cluster);
    // A cluster whose policy was deleted can no longer be edited.
    if (before.policy_id !== undefined) policies.get(before.policy_id);
    const spec = this.resolve(sent, caller);
    const path = `${workspace.cloud}_attributes.first_on_demand`;
    if (switches.firstOnDemandFixed && _.get(before, path) !== _.get(spec.effective, path)) {
      throw invalidParameter(`${path} cannot be changed over the lifetime of a cluster.`);
    }
    cluster.edit(spec, caller);
  }

  #afterPartialWrite(cluster: Cluster): void {
    if (this.compute.switches.specFollowsPartialWrites) cluster.snapshot = cluster.spec;
  }

  #checkPolicyIfSwitched(spec: ResolvedSpec): void {
    if (this.compute.switches.resizeAndStartCheckPolicy) requireCompliance(this.compute, spec, "all-purpose");
  }

  #refuseJobCluster({ id, source }: Cluster): void {
    if (source === "JOB")
      throw invalidParameter(`Cluster ${id} was created by a job, and cannot be edited or started.`);
  }

  #requireRoomUnderPolicy({ effective: { policy_id } }: ResolvedSpec, caller: string): void {
    const limit = this.compute.policies.find(policy_id)?.fields.max_clusters_per_user;
    if (!limit) return;
    const own = this.all().filter(({ creator, spec }) => creator === caller && spec.effective.policy_id === policy_id);
    if (own.length >= limit) throw invalidParameter(`The policy allows each user at most ${limit} clusters.`);
  }
}
