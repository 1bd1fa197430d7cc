// Checks of a definition that need no service. They read zod's own description of a schema, and not `shapes.ts`, so
// that a kind of schema which the library cannot see into shows up as a fault.
import _ from "lodash";
import type { z } from "zod";
import { type JsonObject, parsePath, type Path } from "../../src/diff/index.js";
import type { AnyHandler } from "../../src/providers/handler.js";
import { handlerOf, TYPE_NAMES } from "../../src/providers/registry.js";
import { fromWire, toWire } from "../../src/resources/core/index.js";

type Schema = z.core.$ZodType;

/** A field of an object, an entry of a list, or a key of a map. */
type Step = { readonly kind: "field"; readonly name: string } | { readonly kind: "entry" | "key" };

/** The way from the top of a schema to one of its parts. */
type Route = readonly Step[];

/** The route to every part of a schema, through each branch of each union. */
function routesIn(schema: Schema, above: readonly Schema[] = []): Route[] {
  if (above.filter((each) => each === schema).length > 1) return [];
  const same = (inner: Schema) => routesIn(inner, [...above, schema]);
  const below = (step: Step, inner: Schema) => [[step], ...same(inner).map((route) => [step, ...route])];
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "object":
      return Object.entries(def.shape).flatMap(([name, part]) => below({ kind: "field", name }, part));
    case "array":
      return below({ kind: "entry" }, def.element);
    case "tuple":
      return def.items.flatMap((item) => below({ kind: "entry" }, item));
    case "record":
      return below({ kind: "key" }, def.valueType);
    case "union":
      return def.options.flatMap(same);
    case "intersection":
      return [def.left, def.right].flatMap(same);
    case "pipe":
      return [def.in, def.out].flatMap(same);
    case "lazy":
      return same((schema as z.core.$ZodLazy)._zod.innerType);
    default:
      return "innerType" in def ? same(def.innerType) : [];
  }
}

function leadsTo(route: Route, path: Path): boolean {
  if (route.length !== path.length) return false;
  return route.every((step, depth) => step.kind === "key" || ["*", _.get(step, "name")].includes(path[depth]));
}

/** A value that holds nothing but this route. A map's key is in both spellings, so that a change of either shows. */
function sampleOf(route: Route, spell: (name: string) => string): JsonObject {
  return route.reduceRight<unknown>((value, step) => {
    if (step.kind === "field") return { [spell(step.name)]: value };
    return step.kind === "entry" ? [value] : { userKey: value, user_key: value };
  }, "value") as JsonObject;
}

/** The fields of a schema that do not reach the wire in snake case, or do not come back from it. */
export function misspeltIn(schema: Schema): string[] {
  const misspelt = routesIn(schema).filter((route) => {
    const declared = sampleOf(route, _.identity);
    const sent = sampleOf(route, (name) => name.replace(/(?=[A-Z])/g, "_").toLowerCase());
    return !_.isEqual(toWire(schema, declared), sent) || !_.isEqual(fromWire(schema, sent), declared);
  });
  return _.uniq(misspelt.map((route) => route.map((step) => _.get(step, "name", "*")).join(".")));
}

/** What a reference asks of the types that it names. */
function targetFaults(path: string, to: Readonly<Record<string, string>>): string[] {
  return Object.entries(to).flatMap(([type, gives]) => {
    if (!TYPE_NAMES.includes(type)) return `references["${path}"] names ${type}, which is not in the registry.`;
    const { schema, computed = {}, outputs = [] } = handlerOf(type).definition;
    const given = ["id", ...Object.keys((schema as z.ZodObject).shape), ...Object.keys(computed), ...outputs];
    return given.includes(gives) ? [] : `references["${path}"] takes ${gives} from ${type}, which has no such field.`;
  });
}

/** All that is wrong with a handler's definition. `samples` are arguments for which `rulesFor` is asked. */
export function faultsOf({ definition, update }: AnyHandler, samples: readonly JsonObject[] = []): string[] {
  const { schema, computed = {}, outputs = [], references = {}, aliases = {} } = definition;
  const named = (names: readonly string[]) => names.map((name): Route => [{ kind: "field", name }]);
  const declared = routesIn(schema);
  const inputs = [...declared, ...named(Object.keys(computed))];
  // The path of a rule passes through a list with no step.
  const throughLists = inputs.map((route) => route.filter(({ kind }) => kind !== "entry"));
  const particular = [{}, ...samples].map((args) => definition.rulesFor?.(args) ?? {});
  const rules = [definition.rules, ...particular].flatMap((table) => Object.entries(table));

  const unknown = (where: string, paths: readonly (string | undefined)[] = [], routes = declared) =>
    _.uniq(_.compact(paths))
      .map((text) => ({ text, path: parsePath(text) }))
      .filter(({ path }) => !routes.some((route) => leadsTo(route, path)))
      .map(({ text }) => `${where} has "${text}", which names no field.`);
  const written = rules.filter(([, { effect, isOption }]) => !isOption && effect !== "none" && effect !== "replace");
  const fields = Object.keys((schema as z.ZodObject).shape);

  return [
    ..._.difference(fields, Object.keys(definition.rules)).map((field) => `${field} has no rule.`),
    ...unknown("rules", _.map(rules, 0), throughLists),
    ...unknown("secrets", definition.secrets, [...inputs, ...named(outputs)]),
    ...unknown("references", Object.keys(references), inputs),
    ...Object.entries(references).flatMap(([path, { to }]) => targetFaults(path, to)),
    ...unknown("aliases", Object.entries(aliases).flat()),
    ...unknown("computed", Object.values(computed).flat()),
    ...unknown(
      "entryNames",
      _.map(definition.entryNames, (name, list) => `${list}.${name}`),
      throughLists,
    ),
    ...["nameField", "overName", "identity", "inId", "shownInId", "withheld", "collection"].flatMap((key) =>
      unknown(key, [definition[key]].flat()),
    ),
    ..._.intersection(outputs, fields).map((name) => `${name} is both an output and an argument.`),
    ...(update ? [] : _.uniq(_.map(written, 0))).map(
      (path) => `${path} changes in place, and the handler has no update.`,
    ),
    ...(definition.spelling === "camelCase" ? [] : misspeltIn(schema)).map(
      (path) => `${path} does not reach the wire, or come back from it, in the API's spelling.`,
    ),
  ];
}
