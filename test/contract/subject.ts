import type { Cloud, Emulator } from "../../src/emulator/index.js";
import type { Declare } from "../direct/index.js";
import type { Environment } from "../engine/environment.js";

/** Arguments that are laid over the subject's, field by field at the top. `undefined` takes one away. */
export type Patch = Readonly<Record<string, unknown>>;

export interface Change {
  readonly args: Patch;
  /** `none` is an option of the library. Default: `inPlace`. */
  readonly effect?: "none" | "inPlace" | "restart" | "roll" | "replace";
  /** The field that preview names. Default: the first of `args`. */
  readonly field?: string;
  /** Every write of the deploy, in order. Leave it out for a replacement. */
  readonly writes?: readonly (string | RegExp)[];
  /** What the object then holds, among the rest. */
  readonly live?: object;
  /** If someone else makes this change it is not drift, and a deploy leaves it. */
  readonly isNoDrift?: boolean;
  /** Another change makes the same writes with the same code, so this one meets faults only under `PLUMBLINE_SWITCHES`. */
  readonly isRepetition?: boolean;
}

/** A value that only a deploy can give, such as the id of another resource, which it declares. */
export type Needed = (declare: Declare, service: Emulator) => unknown;

/**
 * A new value for one top-level argument. It is deployed once, and then dropped if it is optional. `to`, and each value
 * of `from` and `with`, may be a {@link Needed}.
 */
export interface FieldChange {
  /** Choose one that is not the default, so that its removal shows. */
  readonly to: unknown;
  /** Laid over the subject's arguments, both before the change and after it. */
  readonly from?: Patch;
  /** Other arguments that must change along with it. */
  readonly with?: Patch;
  /** `refused` fails the deploy with no write. Default: `inPlace`. */
  readonly effect?: Change["effect"] | "refused";
  /** What the object then holds. Default: the argument with its value, as the API spells them. */
  readonly live?: object;
  /** Preview's own words for a value that may stay when it is dropped, where only a write can tell. */
  readonly stays?: RegExp;
  /** The argument sets something off, such as a restart, and is not stored. A drop has nothing to take back and must send no write. */
  readonly isEvent?: boolean;
  /** In place of the subject's. */
  readonly cloud?: Cloud;
  /** In place of the subject's. */
  readonly objects?: Subject["objects"];
}

/** The parts of a subject without which a promise has less to try, or nothing. */
export type Part = "changes" | "foreign" | "removable" | "zeros";

/** What the contract needs to know of a resource. It is declared under the name `SUBJECT`. */
export interface Subject {
  readonly type: string;
  /** Tells apart two subjects of one type. */
  readonly variant?: string;
  /** Another subject of the type runs all the same code, so this one meets faults only under `PLUMBLINE_SWITCHES`. */
  readonly isRepetition?: boolean;
  /** Default: `aws`. */
  readonly cloud?: Cloud;
  /** The emulator starts with a metastore. */
  readonly needsMetastore?: boolean;
  /** Variables beyond the emulator's own. */
  env?(service: Emulator): Environment;
  /** Declares what the resource needs, and gives the arguments that lead to it. It runs in every deploy and preview. */
  needs?(declare: Declare, service: Emulator): Promise<Patch>;
  readonly args: Patch;
  /** Each object of this kind that the deploy has made, as the service holds it. None once it is destroyed. */
  objects(service: Emulator): readonly object[];
  /** How many restarts or rolls the service has seen. */
  disruptions?(service: Emulator): number;
  /** Each is played under every switch and fault, and in the model test. One for each kind of write is enough. */
  readonly changes: readonly Change[];
  /** For each argument that neither `changes` nor `removable` sets: a change, or the reason why none can be played. */
  readonly fields?: Readonly<Record<string, FieldChange | string>>;
  /** For each part that no subject of the type has: why not. */
  readonly lacks?: Readonly<Partial<Record<Part, string>>>;
  /** Someone else adds to the object, which then holds `live`. */
  readonly foreign?: { add(service: Emulator): void; readonly live: object };
  /** Arguments that can be declared and then no longer, with what the object holds in between. */
  readonly removable?: { readonly args: Patch; readonly live: object };
  /** Arguments of `0`, `false` and `""`, what some write's body then holds, and other values for the same arguments. */
  readonly zeros?: { readonly args: Patch; readonly sent: object; readonly from?: Patch };
  /** Declaring what is already there makes it yours, so a create after a kill needs no option. */
  readonly isTakenOver?: boolean;
  /** The object can be deactivated, which a deploy undoes only if it declares these arguments. */
  readonly revivedBy?: Patch;
  /** What the `import` option takes, where that is not the id. */
  readonly importedAs?: string;
  /** The service shows its value only at create, so an import is refused. */
  readonly cannotBeAdopted?: boolean;
}

/** What the promises ask of a subject, less the ways to reach into a service. */
export type Terms = Omit<Subject, "env" | "needs" | "objects" | "disruptions" | "foreign"> & {
  readonly foreign?: { readonly live: object };
};

export const SUBJECT = "subject";
