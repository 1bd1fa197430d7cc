import _ from "lodash";
import { type Args, type BlueprintName, blueprintOf, CATALOG_THEMES, type CatalogTheme } from "./blueprints.js";
import { isValid, type Spec } from "./program.js";

/** An edit to a program. Its numbers pick among whatever the program has at the time. */
export interface Edit {
  readonly verb: keyof typeof VERBS;
  readonly picks: readonly [number, number, number];
}

interface Choices {
  readonly choice: number;
  readonly style: number;
  /** A Pulumi name that nothing has had. */
  readonly name: string;
  readonly theme: CatalogTheme;
}

const MOST_RESOURCES = 8;
const VARIANTS = 3;
const LINKS = ["resource", "resource", "resource", "dependsOn", "text"] as const;
const CONSENTS = [
  {},
  { allowReplace: true },
  { forceDestroy: true },
  { forceDestroy: true, allowReplace: true },
  { forceDestroy: true, allowReplace: true },
];

export const pick = <T>(list: readonly T[], choice: number): T | undefined => list[choice % list.length];
export const changed = (specs: readonly Spec[], spec: Spec, patch: Partial<Spec>) =>
  specs.map((each) => (each === spec ? { ...spec, ...patch } : each));
export const withArgs = (specs: readonly Spec[], spec: Spec, args: Args) =>
  changed(specs, spec, { args: { ...spec.args, ...args } });
export const withOptions = (specs: readonly Spec[], spec: Spec, options: Spec["options"]) =>
  changed(specs, spec, { options: { ...spec.options, ...options } });

const toggled = (value: unknown) => (value ? undefined : true);
const otherName = (spec: Spec, choice: number) =>
  pick(_.without(blueprintOf(spec).names, spec.objectName), choice) ?? "";
const otherVariant = ({ variant }: Spec, choice: number) => (variant + 1 + (choice % 2)) % VARIANTS;
const adopting = ({ args }: Spec) => ({ ...args, ifExists: "adopt" });

/** With one more resource, under the first name from the chosen one on that is free. */
export function added(specs: readonly Spec[], kind: BlueprintName, { choice, style, name }: Choices): readonly Spec[] {
  const { names, parent } = blueprintOf({ kind });
  const spec = {
    kind,
    name,
    key: name,
    variant: choice % 4 === 3 ? 1 : 0,
    parent: pick(_.filter(specs, { kind: parent as BlueprintName }), choice)?.name,
    link: pick(LINKS, choice + style) ?? "resource",
    args: { ...pick(CONSENTS, style), ...(style % 2 === 1 && { ifExists: "adopt" }) },
    options: { replacementTrigger: "first" },
  };
  const tries = names.map((_name, index) => [...specs, { ...spec, objectName: pick(names, choice + index) ?? "" }]);
  return tries.find(isValid) ?? specs;
}

export function without(specs: readonly Spec[], { name }: Spec): Spec[] {
  return _.filter(specs, { parent: name }).reduce(without, _.reject(specs, { name }));
}

export function renamedInPulumi(specs: readonly Spec[], spec: Spec, name: string, patch: Partial<Spec> = {}): Spec[] {
  const options = _.omit(spec.options, "aliases");
  return changed(specs, spec, { name, options, ...patch }).map((each) =>
    each.parent === spec.name ? { ...each, parent: name } : each,
  );
}

function siblingOf(specs: readonly Spec[], spec: Spec, choice: number): Spec | undefined {
  return pick(_.without(_.filter(specs, { kind: spec.kind }), spec), choice);
}

type Verb = (specs: readonly Spec[], spec: Spec, choices: Choices) => readonly Spec[];

export const VERBS = {
  comment: (specs, spec, { name }) => withArgs(specs, spec, { comment: name }),
  add: (specs, _spec, choices) =>
    added(specs, pick(CATALOG_THEMES[choices.theme], choices.choice + choices.style) as BlueprintName, choices),
  remove: (specs, spec) => without(specs, spec),
  rename: (specs, spec, { choice }) => changed(specs, spec, { objectName: otherName(spec, choice) }),
  swapNames(specs, spec, { choice }) {
    const other = siblingOf(specs, spec, choice);
    if (!other) return specs;
    return changed(changed(specs, spec, _.pick(other, "objectName")), other, _.pick(spec, "objectName"));
  },
  /** It takes the name of a resource that is removed. */
  inherit(specs, spec, { choice }) {
    const other = siblingOf(specs, spec, choice);
    return other ? without(changed(specs, spec, _.pick(other, "objectName")), other) : specs;
  },
  /** It takes another name, and a new resource declares the old one. */
  succeed: (specs, spec, { choice, style, name }) => [
    ...changed(specs, spec, { objectName: otherName(spec, choice) }),
    { ...spec, name, key: name, args: style % 2 === 0 ? adopting(spec) : spec.args, options: {} },
  ],
  move(specs, spec, { choice }) {
    const parents = specs.filter(({ kind, name }) => kind === blueprintOf(spec).parent && name !== spec.parent);
    return changed(specs, spec, { parent: pick(parents, choice)?.name });
  },
  changeCreateOnly: (specs, spec, { choice }) => changed(specs, spec, { variant: otherVariant(spec, choice) }),
  /** With another name as well, the new object is made before the old one goes. */
  changeCreateOnlyAndName: (specs, spec, { choice, style }) =>
    changed(specs, spec, { variant: otherVariant(spec, choice), objectName: otherName(spec, style) }),
  forceDestroy: (specs, spec) => withArgs(specs, spec, { forceDestroy: toggled(spec.args.forceDestroy) }),
  allowReplace: (specs, spec) => withArgs(specs, spec, { allowReplace: toggled(spec.args.allowReplace) }),
  retain: (specs, spec) => withOptions(specs, spec, { retainOnDelete: toggled(spec.options.retainOnDelete) }),
  renameInPulumi: (specs, spec, { style, name }) =>
    renamedInPulumi(specs, spec, name, style % 4 === 3 ? {} : { args: adopting(spec) }),
  alias: (specs, spec, { name }) =>
    renamedInPulumi(specs, spec, name, {
      options: { ...spec.options, aliases: [spec.name, ...(spec.options.aliases ?? [])] },
    }),
  trigger: (specs, spec, { name }) => withOptions(specs, spec, { replacementTrigger: name }),
  deleteFirst: (specs, spec) => withOptions(specs, spec, { deleteBeforeReplace: true }),
} satisfies Record<string, Verb>;

/** The program after an edit, or as it was if the edit would make it one that nobody could deploy. */
export function edited(specs: readonly Spec[], edit: Edit, name: string, theme: CatalogTheme): readonly Spec[] {
  const [which, choice, style] = edit.picks;
  const spec = pick(specs, which);
  const next = (spec ? (VERBS[edit.verb] as Verb) : VERBS.add)(specs, spec as Spec, { choice, style, name, theme });
  return isValid(next) && next.length <= MOST_RESOURCES ? next : specs;
}
