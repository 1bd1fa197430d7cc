import _ from "lodash";
import { readFields } from "../kernel/fields";
import { asReceived, mergePatch, type Wire } from "../kernel/wire";
import type { Cluster, ClusterState } from "./cluster";
import type { LibraryStatus } from "./cluster-libraries";
import { clusterDetails } from "./cluster-view";
import type { Compute } from "./compute";
import { Library, shortName } from "./library";

export interface Pace {
  /** By default an action is complete when it returns. With `false` it takes its usual time on the clock. */
  wait?: boolean;
}

/** A library as the API takes it, or the name of a PyPI package. */
export type LibraryLike = Library | string;

/** A cluster as it is at the moment of each read, and what a colleague can do to it. */
export interface ClusterHandle {
  readonly id: string;
  readonly name: string;
  readonly state: ClusterState | "DELETED";
  /** Restarts for any cause, this handle's own edits included. */
  readonly restarts: number;
  /** Starts after a stop. The boot at creation is not one. */
  readonly starts: number;
  /** The packages, coordinates or paths of the libraries that are not marked for removal. */
  readonly libraries: string[];
  /** What `cluster-status` would answer. */
  readonly libraryStatuses: LibraryStatus[];
  readonly isPinned: boolean;
  /** What `get` would answer. */
  readonly details: Wire;
  install(library: LibraryLike, pace?: Pace): void;
  uninstall(library: LibraryLike): void;
  /** Merges API fields into those last sent; `null` removes one. As any edit does, it restarts a running cluster. */
  edit(patch: Wire, pace?: Pace): void;
  /** Takes `num_workers` or `autoscale`. */
  resize(size: Wire, pace?: Pace): void;
  stop(pace?: Pace): void;
  start(pace?: Pace): void;
  restart(pace?: Pace): void;
  /** Puts the cluster in `RESIZING`, for as long as a resize takes unless told otherwise. */
  autoscale(ms?: number): void;
  pin(): void;
  unpin(): void;
  /** Deletes it permanently, pinned or not. */
  delete(): void;
}

export function readLibrary(library: LibraryLike): Library {
  return readFields(Library, _.isString(library) ? { pypi: { package: library } } : library);
}

export function clusterHandle(compute: Compute, cluster: Cluster): ClusterHandle {
  const { clusters } = compute;
  const user = compute.workspace.kernel.someoneElse.name;
  const current = (): Cluster => clusters.get(cluster.id);
  // Like a person, it first waits for the cluster to finish what it is doing.
  const act = (action: () => void, { wait = true }: Pace = {}): void => {
    current().skipAhead();
    action();
    if (wait) cluster.skipAhead();
  };
  const patched = (patch: Wire): Wire => {
    const otherSize = {
      ...(patch.autoscale ? { num_workers: null } : {}),
      ...(_.isNumber(patch.num_workers) ? { autoscale: null } : {}),
    };
    return mergePatch(cluster.spec.sent, { ...otherSize, ...patch });
  };
  return {
    id: cluster.id,
    get name() {
      return cluster.name;
    },
    get state() {
      return clusters.has(cluster) ? cluster.state : "DELETED";
    },
    get restarts() {
      return cluster.restarts;
    },
    get starts() {
      return cluster.starts;
    },
    get libraries() {
      return cluster.libraries.wanted().map(shortName);
    },
    get libraryStatuses() {
      return _.cloneDeep(cluster.catchUp().libraries.statuses());
    },
    get isPinned() {
      return cluster.pinnedBy !== undefined;
    },
    get details() {
      return asReceived(clusterDetails(compute, cluster.catchUp()));
    },
    install: (library, { wait = true } = {}) => current().libraries.install(readLibrary(library), wait ? 0 : undefined),
    uninstall: (library) => current().libraries.uninstall(readLibrary(library)),
    edit: (patch, pace) => act(() => clusters.edit(cluster, patched(patch), user), pace),
    resize: (size, pace) => act(() => clusters.resize(cluster, size, user), pace),
    stop: (pace) => act(() => cluster.terminate(user), pace),
    start: (pace) => act(() => clusters.start(cluster, user), pace),
    restart: (pace) => act(() => cluster.restart(user), pace),
    autoscale: (ms) => act(() => cluster.resize(cluster.spec, undefined, ms), { wait: false }),
    pin: () => clusters.setPinned(current(), true, user),
    unpin: () => clusters.setPinned(current(), false, user),
    delete: () =>
      act(() => {
        cluster.setPinned(false, user);
        clusters.delete(cluster);
      }),
  };
}
