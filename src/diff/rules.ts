import type { Json, Value } from "./json";
import { ownedByKey, type Sameness } from "./sameness";

const EFFECTS = ["none", "inPlace", "rename", "restart", "roll", "replace"] as const;

/** What a change does to the object, from the least disruptive to the most. */
export type Effect = (typeof EFFECTS)[number];

export function strongest(effects: readonly Effect[]): Effect {
  return EFFECTS.findLast((effect) => effects.includes(effect)) ?? "none";
}

export interface RuleOptions {
  /** How values are compared. Without it, objects go field by field, and lists and plain values are owned whole. */
  readonly as?: Sameness;
  /** A server rewrite: the declared value is satisfied by this other live one. */
  readonly satisfiedBy?: (declared: Json, live: Json) => boolean;
  /** The value that a read means when it leaves the field out. Default: `clearWith`. */
  readonly absent?: Json;
  /** The value that removes the field, where leaving it out of a write would keep the old one. */
  readonly clearWith?: Json;
  /** The service cannot take the field back. When it is no longer declared it stays, and preview says so. */
  readonly staysIfRemoved?: true;
  /** Reads show this block even when it is empty, so one that is missing is drift. */
  readonly isAlwaysShown?: boolean;
  /** The worst that a change from this value can be while the new one is unknown. Default: the rule's worst. */
  readonly ifUnknown?: (from: Value) => Effect;
  /** The object is never replaced for this field alone, whatever the program allows. The refusal gives this advice. */
  readonly refusal?: string;
}

export interface Rule extends RuleOptions {
  /** The effect of a change; for a conditional rule, the worst that it can be. */
  readonly effect: Effect;
  /** Picks the effect of a one-way change from the field's old and new values. */
  readonly effectOf?: (from: Value, to: Value) => Effect;
  /** One phrase, shown in preview and in the reference. */
  readonly reason?: string;
  /** The field steers this library, and the service never sees it. */
  readonly isOption?: boolean;
}

/** An option of this library. Changing it is an update with no write. */
export function option(): Rule {
  return { effect: "none", isOption: true, as: { kind: "whole" } };
}

export function inPlace(options: RuleOptions & { reason?: string } = {}): Rule {
  return { effect: "inPlace", ...options };
}

/** A new name for the same object. Like a restart, it is written only if preview has told of it. */
export function rename(options: RuleOptions = {}): Rule {
  return { effect: "rename", ...options };
}

export function restart(reason: string, options: RuleOptions = {}): Rule {
  return { effect: "restart", reason, ...options };
}

export function roll(reason: string, options: RuleOptions = {}): Rule {
  return { effect: "roll", reason, ...options };
}

export function replace(reason: string, options: RuleOptions = {}): Rule {
  return { effect: "replace", reason, ...options };
}

/** A change whose effect depends on its direction. `effectOf` never sees an unknown value. */
export function conditional(
  reason: string,
  effectOf: (from: Value, to: Value) => Effect,
  { atWorst = "replace", ...options }: RuleOptions & { atWorst?: Effect } = {},
): Rule {
  return { effect: atWorst, effectOf, reason, ...options };
}

/**
 * Rules by dotted path. A path passes through lists (`tasks.dependsOn`), `*` stands for every key that has no rule of
 * its own, and a field with no rule takes the effect of the one above it.
 */
export type RuleTable = Readonly<Record<string, Rule>>;

/** A table as a tree, which is walked beside the values. */
export class Rules {
  private heir: Rules | undefined;
  private worstRule: Rule | undefined;

  private constructor(
    readonly rule: Rule,
    /** False where the effect comes from the rule above. */
    readonly isOwn: boolean,
    /** For an entry of a keyed list: its key, which is all there is to an entry of plain text. */
    readonly entryKey?: (entry: Json) => string,
    private readonly children = new Map<string, Rules>(),
  ) {}

  static of(table: RuleTable): Rules {
    const root = new Rules({ effect: "inPlace", as: ownedByKey }, true);
    const parentsFirst = Object.entries(table).sort(([a], [b]) => a.length - b.length);
    for (const [path, rule] of parentsFirst) root.add(path.split("."), rule);
    return root;
  }

  /** The same tree, with the top-level fields that a table names built from that table alone. The others are shared. */
  with(table: RuleTable): Rules {
    const children = new Map(this.children);
    Rules.of(table).children.forEach((child, key) => children.set(key, child));
    return new Rules(this.rule, this.isOwn, this.entryKey, children);
  }

  /** The rules of a field of this object, or of a field of this list's entries. */
  field(key: string): Rules {
    return this.children.get(key) ?? this.children.get("*") ?? (this.heir ??= this.inherited());
  }

  /** The fields that the table names below this one. */
  get named(): string[] {
    return [...this.children.keys()].filter((key) => key !== "*");
  }

  /** The rules of an entry of this list. */
  get entry(): Rules {
    const { effect, reason, refusal, staysIfRemoved, as } = this.rule;
    const entry = new Rules(
      { effect, reason, refusal, staysIfRemoved },
      false,
      as?.kind === "keyed" ? as.key : undefined,
    );
    for (const [key, child] of this.children) entry.children.set(key, child);
    Object.defineProperty(this, "entry", { value: entry });
    return entry;
  }

  /** The rule with the most disruptive effect at or below this field. */
  get worst(): Rule {
    if (this.worstRule) return this.worstRule;
    const rules = [this.rule, ...[...this.children.values()].map((child) => child.worst)];
    const effect = strongest(rules.map((rule) => rule.effect));
    return (this.worstRule = rules.find((rule) => rule.effect === effect) ?? this.rule);
  }

  private add([key = "", ...rest]: string[], rule: Rule): void {
    if (rest.length === 0) {
      this.children.set(key, new Rules({ absent: rule.clearWith, ...rule }, true));
      return;
    }
    const child = this.children.get(key) ?? this.inherited();
    this.children.set(key, child);
    child.add(rest, rule);
  }

  private inherited(): Rules {
    const { effect, reason, refusal, staysIfRemoved, as } = this.rule;
    return new Rules(
      { effect, reason, refusal, staysIfRemoved, as: as?.kind === "map" ? ownedByKey : undefined },
      false,
    );
  }
}
