import { groupBy, isEmpty, mapKeys, memoize } from "lodash";
import type { z } from "zod";
import { type JsonObject, type Path, type PlannedChange, type Rule, Rules, type RuleTable } from "../../diff";
import type { Check } from "./checks";
import type { ClaimsByType } from "./claims";
import { foldExtra } from "./extra";
import type { References } from "./references";
import type { Spelling } from "./wire";

export interface Outlook<Args> {
  readonly args: Args;
  /** What was last declared. Absent for an object that is yet to be made. */
  readonly applied?: Args;
  /** The outputs as last stored. Absent for an object that is yet to be made. */
  readonly outputs?: JsonObject;
  readonly changes: readonly PlannedChange[];
  /** Names the fields of some changes, for a message. */
  readonly fields: (changes: readonly PlannedChange[]) => string;
  /** Whether `ignoreChanges` covers the whole of a field, or of a computed input. */
  readonly ignores: (field: string) => boolean;
  /** The new names, by the old, of the resources of a type that this deploy renames in the same place. */
  readonly renamed: (type: string) => ReadonlyMap<string, string>;
  /** The time by this machine's clock, in milliseconds since the epoch. */
  readonly now: number;
}

/** Gives a warning for preview, which reads on from the resource's name. Like a check, it ends at an unknown value. */
export type Advice<Args> = (outlook: Outlook<Args>) => string | undefined;

/** A rule for every argument, and for any field below one that differs from it. */
export type RulesOf<Args> = { readonly [Key in keyof Args]-?: Rule } & RuleTable;

/** The packages whose providers say where such an object goes, and the arguments that say it here. */
export interface ForeignProviders {
  readonly packages: readonly string[];
  readonly fields: readonly string[];
}

/** All that is particular to a resource, short of its API calls. Nothing here does I/O. */
export interface Definition<Args> {
  /** The last part of the type token, which is a stored format. */
  readonly type: string;
  readonly schema: z.ZodType<Args>;
  readonly rules: RulesOf<Args>;
  /** Rules that depend on the arguments, in place of the table's. The arguments may hold unknown values. */
  readonly rulesFor?: (args: JsonObject) => RuleTable;
  /** Rewrites conveniences as the fields that the API has, before any diff. The arguments may hold unknown values. */
  readonly expand?: (args: JsonObject) => JsonObject;
  /**
   * The paths that the service moves by itself, given the object as a deploy would leave it. A difference there is not
   * drift, and only a changed declaration is written.
   */
  readonly serverManaged?: (outcome: Args, args: Args) => readonly Path[];
  /** Default: `snake_case`. */
  readonly spelling?: Spelling;
  /** Paths of arguments that `expand` rewrites, each with the path that it becomes. `ignoreChanges` follows them. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** Paths whose values or keys give away other arguments, each with those. It counts as secret if one of them holds a secret. */
  readonly reveals?: Readonly<Record<string, readonly string[]>>;
  /** The argument that defaults to the Pulumi name. */
  readonly nameField?: keyof Args & string;
  /** An argument that, if declared, identifies the object in place of the name field, which then gets no default. */
  readonly overName?: keyof Args & string;
  /** The arguments by which `ifExists` knows an object. Default: the name field. */
  readonly identity?: readonly (keyof Args & string)[];
  /** Arguments that become part of the id. Pulumi never encrypts an id, so a secret in one of them is refused. */
  readonly inId?: readonly (keyof Args & string)[];
  /** Paths of arguments that become part of the id, and in which a secret is accepted with a warning. */
  readonly shownInId?: readonly string[];
  /** What the provider returns beside the arguments. None shares a name with an argument. */
  readonly outputs?: readonly string[];
  /**
   * The inputs that the handler's `computed` gives, with the arguments that each is worked out from. It is secret if one
   * of them is, and `ignoreChanges` or `replaceOnChanges` on one of them covers it.
   */
  readonly computed?: Readonly<Record<string, readonly string[]>>;
  /** Under `setMocks` no provider runs. This gives the inputs that it would have added, where users' tests need them. */
  readonly underMocks?: (name: string, inputs: Record<string, unknown>) => Record<string, unknown>;
  /** Options that state does not keep, as a computed input stands for them. `create` and `update` alone see them. */
  readonly withheld?: readonly string[];
  /** Paths of arguments and names of outputs that are secret, whether or not the program marks them. `*` is any entry. */
  readonly secrets?: readonly string[];
  /** The arguments that name other objects. */
  readonly references?: References;
  /** For an object that holds other resources' objects, which are lost with it and put back when it is made again. */
  readonly holds?: {
    /** What is lost, for a warning, such as `"its secrets and ACLs"`. */
    readonly contents: string;
    /** A delete is refused while a resource of the program names the object as its holder. */
    readonly staysWhileNamed?: true;
  };
  /**
   * The ids of the objects that hold this one, from its outputs. If a deploy deletes one of them in order to replace it, this
   * object is made again. Nothing else has that effect, since an object that cannot be found may only have been renamed.
   */
  readonly ancestorIds?: (outputs: JsonObject) => readonly string[];
  /** The object is reached through a workspace but is not in it, so one id names one object in every workspace. */
  readonly hasGlobalIds?: true;
  /** What the resource declares in a parent that others share. Without it, a resource claims its own object by id. */
  readonly claims?: ClaimsByType;
  /** Default: the provider of `@pulumi/databricks`, with `workspace` and `account`. */
  readonly foreignProviders?: ForeignProviders;
  /** The list that `exclusive` governs. */
  readonly collection?: keyof Args & string;
  /**
   * Whether the object and its replacement cannot exist side by side, so that it is deleted first. Default: if they have
   * one name, and `ifExists` does not offer `"createAnother"`.
   */
  readonly clashes?: (applied: Args, wanted: Args) => boolean;
  /** What would make a replacement fail once begun, with the way out. It is refused before anything is destroyed. */
  readonly obstacle?: (applied: Args, wanted: Args) => string | undefined;
  /** Whether a replacement needs `allowReplace`, where that is an argument. Default: always. Values may be unknown. */
  readonly holdsData?: (args: JsonObject) => boolean;
  /** Lists, with the field by which a message about a fault names their entries. */
  readonly entryNames?: Readonly<Record<string, string>>;
  /** Arguments that other tools take and this resource does not, by path, with what to write instead. */
  readonly insteadOf?: Readonly<Record<string, string>>;
  readonly checks?: readonly Check<Args>[];
  readonly advice?: readonly Advice<Args>[];
  /** Like advice, but for an update that cannot work. Its text fails the preview. */
  readonly objection?: Advice<Args>;
}

/** The parts of a definition that the class needs, whatever its arguments. */
export interface Shape extends Pick<
  Definition<unknown>,
  | "type"
  | "schema"
  | "spelling"
  | "outputs"
  | "secrets"
  | "computed"
  | "underMocks"
  | "withheld"
  | "references"
  | "claims"
  | "holdsData"
  | "hasGlobalIds"
  | "foreignProviders"
> {
  readonly nameField?: string;
}

/** The arguments as the diff and the API calls see them. */
export function documentOf<Args>(definition: Definition<Args>, args: JsonObject): JsonObject {
  const folded = foldExtra(definition.schema, definition.spelling ?? "snake_case", args);
  return definition.expand?.(folded) ?? folded;
}

export function rulesOf<Args>(definition: Definition<Args>, args: JsonObject): Rules {
  const { tree, byField } = usualRules(definition.rules);
  const particular = withExtraFolded(definition.rulesFor?.(args) ?? {});
  if (isEmpty(particular)) return tree;
  // Each call from the engine comes here, so only the fields that have particular rules are built again.
  const usual = [...new Set(Object.keys(particular).map(fieldOf))].flatMap((field) => byField[field] ?? []);
  return tree.with({ ...Object.fromEntries(usual), ...particular });
}

const usualRules = memoize((table: RuleTable) => {
  const folded = withExtraFolded(table);
  return { tree: Rules.of(folded), byField: groupBy(Object.entries(folded), ([path]) => fieldOf(path)) };
});

function fieldOf(path: string): string {
  return path.replace(/\..*/, "");
}

/** Once `extra` is folded in, its rule is that of every field beside it that has none. */
function withExtraFolded(table: RuleTable): RuleTable {
  return mapKeys(table, (_rule, path) => path.replace(/(^|\.)extra$/, "$1*"));
}

/** The same rules for a block further down, as for a cluster specification inside a job. */
export function rulesUnder(prefix: string, table: RuleTable): RuleTable {
  return mapKeys(table, (_rule, path) => `${prefix}.${path}`);
}
