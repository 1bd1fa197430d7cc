import _ from "lodash";
import { isValid, type KindName, kindOf, type Spec } from "./program.js";

/** The kinds that meet in one part of a workspace. A sequence keeps to one part, so that its resources do meet. */
export const THEMES = {
  libraries: ["cluster", "library", "library"],
  tokens: ["tokens", "tokens"],
  people: ["group", "members", "members", "entitlements", "teamGrant"],
  secrets: ["scope", "secret", "secret", "acl"],
  files: ["directory", "notebook", "pinnedNotebook", "grant", "grant"],
  jobs: ["job", "job"],
} satisfies Record<string, KindName[]>;

export type Theme = keyof typeof THEMES;

/** An edit to a program. Its numbers pick among whatever the program has at the time. */
export interface Edit {
  readonly verb: keyof typeof VERBS;
  readonly picks: readonly [number, number, number];
}

const pick = <T>(list: readonly T[], choice: number): T | undefined => list[choice % list.length];
const changed = (specs: readonly Spec[], spec: Spec, patch: Partial<Spec>) =>
  specs.map((each) => (each === spec ? { ...spec, ...patch } : each));
const withOptions = (specs: readonly Spec[], spec: Spec, options: Spec["options"]) =>
  changed(specs, spec, { options: { ...spec.options, ...options } });

function valuesFor(kind: KindName, choice: number): string[] {
  const { choices, isList } = kindOf({ kind });
  return isList ? choices.filter((_value, bit) => ((choice + 1) >> bit) & 1) : _.compact([pick(choices, choice)]);
}

export function added(specs: readonly Spec[], kind: KindName, name: string, choice: number, style: number): Spec[] {
  const parent = pick(_.filter(specs, { kind: kindOf({ kind }).parent as KindName }), style)?.name;
  return [
    ...specs,
    { kind, name, values: valuesFor(kind, choice), parent, isLoose: style % 4 === 3, adopts: style % 2 === 0 },
  ];
}

function without(specs: readonly Spec[], { name }: Spec): Spec[] {
  return _.filter(specs, { parent: name }).reduce(without, _.reject(specs, { name }));
}

function renamed(specs: readonly Spec[], spec: Spec, name: string, patch: Partial<Spec>): Spec[] {
  return changed(specs, spec, { name, ...patch }).map((each) =>
    each.parent === spec.name ? { ...each, parent: name } : each,
  );
}

type Verb = (specs: readonly Spec[], spec: Spec, choice: number, style: number, name: string, theme: Theme) => Spec[];

export const VERBS = {
  change: (specs, spec, choice) => changed(specs, spec, { values: valuesFor(spec.kind, choice) }),
  add: (specs, _spec, choice, style, name, theme) =>
    added(specs, pick(THEMES[theme], choice + style) as KindName, name, choice, style),
  remove: (specs, spec) => without(specs, spec),
  twin: (specs, spec, _choice, _style, name) => [...specs, { ...spec, name, options: {} }],
  /** One of its values goes to another resource that can declare it. */
  move(specs, spec, choice, style) {
    const value = pick(spec.values, choice) ?? "";
    const heir = pick(
      specs.filter((other) => other !== spec && kindOf(other).choices.includes(value)),
      style,
    );
    if (!heir) return [...specs];
    const given = changed(specs, heir, { values: kindOf(heir).isList ? _.union(heir.values, [value]) : [value] });
    const values = kindOf(spec).isList ? _.without(spec.values, value) : heir.values.slice(0, 1);
    return values.length > 0 || kindOf(spec).isList ? changed(given, spec, { values }) : without(given, spec);
  },
  /** It takes another name in the workspace, and a new resource adopts the old one. */
  succeed: (specs, spec, choice, _style, name) => [
    ...changed(specs, spec, { values: valuesFor(spec.kind, choice) }),
    { ...spec, name, adopts: true, options: {} },
  ],
  rename: (specs, spec, _choice, style, name) =>
    renamed(specs, spec, name, { adopts: style % 4 > 0, options: _.omit(spec.options, "aliases") }),
  alias: (specs, spec, _choice, _style, name) =>
    renamed(specs, spec, name, {
      options: { ...spec.options, aliases: [spec.name, ...(spec.options?.aliases ?? [])] },
    }),
  trigger: (specs, spec, _choice, _style, name) => withOptions(specs, spec, { replacementTrigger: name }),
  deleteFirst: (specs, spec) => withOptions(specs, spec, { deleteBeforeReplace: true }),
  protect: (specs, spec) => withOptions(specs, spec, { protect: spec.options?.protect ? undefined : true }),
} satisfies Record<string, Verb>;

/** The program after an edit, or as it was if the edit would make it one that nobody could deploy. */
export function edited(specs: readonly Spec[], { verb, picks }: Edit, name: string, theme: Theme): readonly Spec[] {
  const [which, choice, style] = picks;
  const spec = pick(specs, which);
  const next = (spec ? (VERBS[verb] as Verb) : VERBS.add)(specs, spec as Spec, choice, style, name, theme);
  return isValid(next) && next.length <= 8 ? next : specs;
}
