import _ from "lodash";
import { findOne } from "../kernel/lookup";
import { asReceived, isWire, mergePatch, toJson, type Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { type ClusterHandle, clusterHandle, type LibraryLike, type Pace, readLibrary } from "./cluster-handle";
import { type Compute, computeOf } from "./compute";
import { addJobClusters, type JobClusterOptions } from "./job-clusters";
import { addNodeType, type NodeTypeOptions } from "./node-types";
import type { Policy } from "./policies";
import type { Pool } from "./pools";
import type { Runtime } from "./runtimes";

interface ObjectHandle {
  readonly id: string;
  readonly name: string;
  /** What `get` would answer. */
  readonly details: Wire;
  /** Merges API fields into the stored ones; `null` removes one. */
  edit(patch: Wire): void;
  delete(): void;
}

export type PolicyHandle = ObjectHandle;
export type PoolHandle = ObjectHandle;

export interface ComputeHandles {
  cluster(nameOrId: string): ClusterHandle;
  clusters(): ClusterHandle[];
  /** Takes the fields of `clusters/create`, and `cluster_source` (`UI` by default). */
  addCluster(spec: Wire, pace?: Pace): ClusterHandle;
  /** Adds many clusters of job runs at once, as a busy workspace has. */
  addJobClusters(count: number, options?: JobClusterOptions): void;
  /** Also finds built-in policies. */
  policy(nameOrId: string): PolicyHandle;
  /** All but the built-in ones. */
  policies(): PolicyHandle[];
  /** Takes the fields of `policies/clusters/create`. A definition may be an object. */
  addPolicy(fields: Wire): PolicyHandle;
  pool(nameOrId: string): PoolHandle;
  pools(): PoolHandle[];
  /** Takes the fields of `instance-pools/create`. */
  addPool(fields: Wire): PoolHandle;
  /** From now on, installing this package, coordinates or path fails. Returns a function that undoes this. */
  failLibrary(name: string, message?: string): () => void;
  /** From now on, a cluster with this init script fails to start. Returns a function that undoes this. */
  failInitScript(destination: string, message?: string): () => void;
  installOnAllClusters(library: LibraryLike): void;
  /** Every cluster, policy and pool shows this field from now on. The path may have dots. */
  addAnswerField(path: string, value: unknown): void;
  /** Tags of the workspace. A cluster written later with a tag of the same key gets it back as `x_KEY`. */
  setDefaultTags(tags: Record<string, string>): void;
  addSparkVersion(runtime: Runtime): void;
  /** Every workspace offers this node type from now on. */
  addNodeType(id: string, options?: NodeTypeOptions): void;
}

const withTextDefinitions = (fields: Wire): Wire =>
  _.mapValues(fields, (value, name) => (name.includes("definition") && isWire(value) ? toJson(value) : value));

function policyHandle({ policies }: Compute, policy: Policy): PolicyHandle {
  return {
    id: policy.id,
    get name() {
      return policy.fields.name;
    },
    get details() {
      return asReceived(policies.view(policy));
    },
    edit: (patch) => policies.edit(policy, mergePatch(policy.fields, withTextDefinitions(patch))),
    delete: () => policies.delete(policy),
  };
}

function poolHandle({ pools, clusters }: Compute, pool: Pool): PoolHandle {
  return {
    id: pool.id,
    get name() {
      return pool.fields.instance_pool_name;
    },
    get details() {
      return asReceived(pools.view(pool, clusters.machinesByPool()));
    },
    edit: (patch) => pools.edit(pool, mergePatch(pool.fields, patch)),
    delete() {
      pool.deleted = true;
    },
  };
}

export function computeHandles(workspace: Workspace): ComputeHandles {
  const compute = computeOf(workspace);
  const { someoneElse } = workspace.kernel;
  const clusters = (): ClusterHandle[] => compute.clusters.all().map((cluster) => clusterHandle(compute, cluster));
  const policies = (all: Policy[]): PolicyHandle[] => all.map((policy) => policyHandle(compute, policy));
  const pools = (): PoolHandle[] => compute.pools.all().map((pool) => poolHandle(compute, pool));
  // Clusters catch up first, so that a start that has already finished is not affected by the change.
  const fail = (reasons: Map<string, string>, name: string, message: string): (() => void) => {
    compute.clusters.all();
    reasons.set(name, message);
    return () => {
      compute.clusters.all();
      reasons.delete(name);
    };
  };
  return {
    clusters,
    cluster: (nameOrId) => findOne("cluster", clusters(), nameOrId),
    addCluster(spec, { wait = true } = {}) {
      const source = _.isString(spec.cluster_source) ? spec.cluster_source : "UI";
      const cluster = compute.clusters.create(spec, someoneElse.name, source);
      return clusterHandle(compute, wait ? cluster.skipAhead() : cluster);
    },
    addJobClusters: (count, options) => addJobClusters(compute, count, options),
    policies: () => policies(compute.policies.all().filter((policy) => policy.creator)),
    policy: (nameOrId) => findOne("policy", policies(compute.policies.all()), nameOrId),
    addPolicy: (fields) => policyHandle(compute, compute.policies.create(withTextDefinitions(fields), someoneElse)),
    pools,
    pool: (nameOrId) => findOne("pool", pools(), nameOrId),
    addPool: (fields) => poolHandle(compute, compute.pools.create(fields, someoneElse)),
    failLibrary: (name, message = `Library installation failed: could not find a distribution for ${name}`) =>
      fail(compute.failingLibraries, name, message),
    failInitScript: (destination, message = `Cluster scoped init script ${destination} failed: exit status 1`) =>
      fail(compute.failingInitScripts, destination, message),
    installOnAllClusters: (library) => void compute.sharedLibraries.push(readLibrary(library)),
    addAnswerField: (path, value) => void _.set(compute.unknownFields, path, value),
    setDefaultTags(tags) {
      workspace.defaultTags = { ...tags };
    },
    addSparkVersion: (runtime) => void compute.runtimes.push(runtime),
    addNodeType: (id, options) => addNodeType(workspace, id, options),
  };
}
