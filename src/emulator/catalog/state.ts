import { type Account, accountOf } from "../account/account";
import type { Kernel } from "../kernel/kernel";
import type { Namespace, Securable } from "./securable";
import { durations, switches } from "./settings";
import type { TypeName } from "./types";

/** Something that an API call destroyed, and that no call can bring back. */
export interface LostData {
  readonly kind: "table" | "file" | "modelVersion";
  /** As it was then: `sales.raw.orders`, `sales.raw.inbox/2030/a.csv` or `sales.ml.churn/1`. */
  readonly name: string;
  /** The request, as `writes()` gives it. */
  readonly by: string;
}

/** Managed data that was dropped, and stays in storage for a while. */
export interface DroppedData {
  readonly metastore: Securable;
  readonly type: TypeName;
  readonly url: string;
  readonly purgedAt: number;
}

/** Everything that Unity Catalog stores. Which workspace has which metastore is stored by the account. */
export class CatalogState {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly durations: Readonly<typeof durations>;
  readonly account: Account;
  readonly metastoresByName: Namespace = new Map();
  readonly lost: LostData[] = [];
  readonly dropped: DroppedData[] = [];
  /** The URLs under which there is no file. */
  readonly emptyStorage = new Set<string>();
  /** How often each cloud identity has failed validation. */
  readonly failedValidations = new Map<string, number>();
  /** The application ids with which programs sign in. */
  readonly deployerClients: string[] = [];
  /** The metastores of which those clients are admins too, for as long as the deploying user owns them. */
  readonly sharedWithClients = new WeakSet<Securable>();
  readonly #lastCreated = new Map<TypeName, number>();

  constructor(readonly kernel: Kernel) {
    this.switches = kernel.switches(switches);
    this.durations = kernel.durations(durations);
    this.account = accountOf(kernel);
  }

  now(): number {
    return this.kernel.clock.now();
  }

  /** A real create takes time, so two objects of one type differ in `created_at` even while the clock stands still. */
  creationTime(type: TypeName): number {
    const last = this.#lastCreated.get(type) ?? -Infinity;
    const time = Math.max(this.now(), last + 1);
    this.#lastCreated.set(type, time);
    return time;
  }
}
