import _ from "lodash";
import type { ResolvedSpec } from "./spec";
import type { SpecSources } from "./spec-sources";
import { type Library, pypiName, shortName } from "./library";
import { majorOf, scalaOf } from "./runtimes";

interface Outcome {
  status: string;
  messages?: string[];
}

export interface LibraryStatus extends Outcome {
  library: Library;
  is_library_for_all_clusters: boolean;
}

interface Entry {
  library: Library;
  markedForRemoval: boolean;
  /** The latest try at installing it. There is none until the cluster has run. */
  attempt?: { endsAt: number; outcome: Outcome };
}

const failed = (message: string): Outcome => ({ status: "FAILED", messages: [message] });

const phaseOf = (progress: number): string =>
  progress < 0.2 ? "PENDING" : progress < 0.4 ? "RESOLVING" : "INSTALLING";

/** What libraries need to know of the cluster that they are on. */
interface HostCluster {
  readonly state: string;
  readonly isUp: boolean;
  readonly spec: ResolvedSpec;
}

/** The libraries of one cluster. */
export class ClusterLibraries {
  #entries: Entry[] = [];
  #fromPolicy: Library[] = [];

  constructor(
    private readonly compute: SpecSources,
    private readonly cluster: HostCluster,
  ) {}

  /** Those not marked for removal, in the order added. */
  wanted(): Library[] {
    return this.#entries.filter((entry) => !entry.markedForRemoval).map((entry) => entry.library);
  }

  install(library: Library, takes = this.compute.durations.libraryInstall): void {
    const known = this.#find(library);
    if (known && (!known.markedForRemoval || this.compute.switches.reinstallKeepsRemoval)) return;
    const entry = known ?? { library, markedForRemoval: false };
    if (!known) this.#entries.push(entry);
    entry.markedForRemoval = false;
    if (this.cluster.isUp && entry.attempt?.outcome.status !== "INSTALLED") {
      entry.attempt = { endsAt: this.compute.now() + takes, outcome: this.#outcome(library, true) };
    }
  }

  uninstall(library: Library): void {
    const entry = this.#find(library);
    if (!entry) return;
    entry.markedForRemoval = true;
    if (this.cluster.state === "TERMINATED") this.dropMarked();
  }

  /** A stopped cluster has nothing loaded, so it does not list the libraries that are marked for removal. */
  dropMarked(): void {
    this.#entries = this.#entries.filter((entry) => !entry.markedForRemoval);
  }

  /** A start or restart begins: marked libraries go, and the policy's are taken up. */
  unload(): void {
    this.dropMarked();
    this.#fromPolicy = this.compute.policies.find(this.cluster.spec.effective.policy_id)?.fields.libraries ?? [];
  }

  /** The cluster has come up, and installs every library again. */
  load(endsAt: number): void {
    for (const entry of this.#entries) {
      const outcome = this.#outcome(entry.library, false);
      const restored = this.compute.switches.librariesRestored && entry.attempt && outcome.status === "INSTALLED";
      entry.attempt = { endsAt, outcome: restored ? { status: "RESTORED" } : outcome };
    }
  }

  statuses(): LibraryStatus[] {
    const { sharedLibraries, switches } = this.compute;
    const [marked, wanted] = _.partition(this.#entries, "markedForRemoval");
    const inherited = [...sharedLibraries, ...(switches.policyLibrariesListed ? this.#fromPolicy : [])]
      .filter((library) => !this.#find(library))
      .map((library): Entry => ({
        library,
        markedForRemoval: false,
        attempt: { endsAt: 0, outcome: this.#outcome(library, false) },
      }));
    return [...wanted, ...inherited, ...marked].map((entry) => ({
      library: entry.library,
      ...this.#status(entry),
      is_library_for_all_clusters: sharedLibraries.some((shared) => _.isEqual(shared, entry.library)),
    }));
  }

  #find(library: Library): Entry | undefined {
    return this.#entries.find((entry) => _.isEqual(entry.library, library));
  }

  #status({ attempt, markedForRemoval }: Entry): Outcome {
    const { switches, durations } = this.compute;
    const left = (attempt?.endsAt ?? 0) - this.compute.now();
    // An uninstall does not show until the install under way has ended.
    if (this.cluster.isUp && left > 0) return { status: phaseOf(1 - left / durations.libraryInstall) };
    if (markedForRemoval) return { status: "UNINSTALL_ON_RESTART" };
    if (this.cluster.isUp || (this.cluster.state === "TERMINATED" && switches.stoppedLibrariesKeepStatus)) {
      return attempt?.outcome ?? { status: "INSTALLING" };
    }
    return { status: "PENDING" };
  }

  #outcome(library: Library, live: boolean): Outcome {
    const { failingLibraries, switches } = this.compute;
    const runtime = this.cluster.spec.effective.spark_version;
    const name = pypiName(library);
    const reason = failingLibraries.get(shortName(library)) ?? failingLibraries.get(name ?? "");
    if (reason !== undefined) return failed(reason);
    if (library.egg && majorOf(runtime) >= 14) return failed("Egg libraries are not supported from runtime 14.0.");
    const scala = /_(2\.\d+):/.exec(library.maven?.coordinates ?? "")?.[1];
    if (scala && scala !== scalaOf(runtime)) return { status: "SKIPPED", messages: [`Built for Scala ${scala}.`] };
    const isOtherLoadedVersion = ({ library: other, attempt }: Entry): boolean =>
      pypiName(other) === name && !_.isEqual(other, library) && (attempt?.outcome.status ?? "FAILED") !== "FAILED";
    if (live && name && switches.secondVersionFails && this.#entries.some(isOtherLoadedVersion)) {
      return failed(`PyPI package ${name} has been installed already.`);
    }
    return { status: "INSTALLED" };
  }
}
