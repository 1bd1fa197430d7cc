import { z } from "zod";
import type { Wire } from "../../kernel/wire";
import type { Actor } from "../actor";
import type { Securable } from "../securable";
import type { TypeName } from "../types";

/** The parts of a body that steer the call, and are not stored. */
export interface Flags {
  readonly force: boolean;
  readonly skip_validation: boolean;
}

/** What is particular to one type. Names, owners, rights, isolation and references are the same for all. */
export interface Rules<Create extends Wire = Wire, Update extends Wire = Wire> {
  /** The fields that a create stores. Others are ignored. */
  readonly creatable: z.ZodType<Create>;
  /** The fields that an update stores. Others are ignored. */
  readonly updatable: z.ZodType<Update>;
  /** The checks of `create` come before the one for a name that is taken. */
  readonly checksNameLast?: boolean;
  /** Checks a create, and gives the fields that the server sets. */
  create?(actor: Actor, item: Securable, sent: Create, flags: Flags): Wire;
  created?(actor: Actor, item: Securable, addChild: (type: TypeName, fields: Wire) => Securable): void;
  /** Checks an update, and gives the fields that the server sets. `referenced` is what the item will refer to. */
  update?(actor: Actor, item: Securable, sent: Update, flags: Flags, referenced?: Securable): Wire;
  checkDelete?(actor: Actor, item: Securable, force: boolean): void;
  deleted?(actor: Actor, item: Securable): void;
  /** The fields that are worked out at each read. `undefined` hides a stored one. */
  view?(actor: Actor, item: Securable): Wire;
}

/** Gives the checks the types of the fields. */
export const rules = <Create extends Wire, Update extends Wire>(table: Rules<Create, Update>): Rules => table;

export const text = z.string().optional();
export const textMap = z.record(z.string(), z.string());
/** A field that answers hold, and that is refused if it is sent back. */
export const outputOnly = z.never("it is output only").optional();

/** Catalogs and locations have an `id` that the vendors' clients do not list. */
export function unlistedId({ unity }: Actor, { id }: Securable): Wire {
  return unity.switches.catalogIdsAbsent ? {} : { id };
}
