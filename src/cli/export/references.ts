import { isObject, type Json, type JsonObject, member, parsePath, type Path } from "../../diff";
import type { Reference, References } from "../../resources/core";
import type { Adoptee } from "./exported-type";
import { changedAt, Code, type Expression, type Fields } from "./expression";

/** Gives the variable of a resource or a lookup, if it can be referred to from here. */
export type Resolve = (target: Adoptee) => string | undefined;

const byId = (type: string): Reference => ({ to: { [type]: "id" } });

const POOLS_IN_RULES = ["definition", "policyFamilyDefinitionOverrides"].flatMap((rules) =>
  ["instance_pool_id", "driver_instance_pool_id"].flatMap((attribute) =>
    ["value", "defaultValue", "values.*"].map((field) => `${rules}.${attribute}.${field}`),
  ),
);
/** It is left only where the schema is not declared, as `default` is not. */
const IN_CATALOG = { catalogName: { to: { Catalog: "name" } } };
const ENDPOINTS = { "vpcEndpoints.*.*": byId("VpcEndpoint") };

/** By type: the arguments that name another object and do not take it, so that its definition does not say so. */
const PLAIN_REFERENCES: Readonly<Record<string, References>> = {
  ClusterPolicy: Object.fromEntries(POOLS_IN_RULES.map((path) => [path, byId("InstancePool")])),
  Volume: IN_CATALOG,
  RegisteredModel: IN_CATALOG,
  AwsNetwork: ENDPOINTS,
  GcpNetwork: ENDPOINTS,
  PrivateAccessSettings: { "allowedVpcEndpointIds.*": byId("VpcEndpoint") },
};

interface Place {
  readonly path: Path;
  readonly value: Json;
  /** The block or the list that holds the value. */
  readonly holder: Json;
}

interface Link {
  readonly target: Adoptee;
  readonly variable: string;
  /** The output of the target that has the value. */
  readonly gives: string;
}

/** Puts variables in the place of the ids and names of exported objects. */
export class Referrer {
  /** By type and output, and then by the value of that output. */
  private readonly indexes = new Map<string, ReadonlyMap<unknown, Adoptee>>();

  constructor(
    private readonly adoptees: readonly Adoptee[],
    private readonly isInAccount: boolean,
  ) {}

  /** `args` are the adoptee's, with any other changes made. */
  withReferences(adoptee: Adoptee, args: Fields, resolve: Resolve): Fields {
    const { type, references = {} } = adoptee.definition;
    let result: Expression = args;
    for (const [pattern, reference] of [references, PLAIN_REFERENCES[type] ?? {}].flatMap((each) =>
      Object.entries(each),
    )) {
      for (const place of placesAt(adoptee.args, parsePath(pattern))) {
        const values = [place.value].flat();
        const links = values.map((value) => this.linkOf(reference, { ...place, value }, resolve));
        if (links.every((link) => link === undefined)) continue;
        const takesResources = links.every((link) => link && link.target.lookup === undefined);
        const written = links.map((link, index) =>
          link ? codeOf(link, reference, takesResources) : (values[index] ?? null),
        );
        const value = Array.isArray(place.value) ? written : (written[0] ?? null);
        const { as } = reference;
        result =
          as !== undefined && takesResources
            ? changedAt(result, place.path.slice(0, -1), (block) =>
                withArgument(block as Fields, fieldsStoodFor(references, pattern, as), as, value),
              )
            : changedAt(result, place.path, () => value);
      }
    }
    return result as Fields;
  }

  private linkOf(reference: Reference, { value, holder }: Place, resolve: Resolve): Link | undefined {
    if (typeof value !== "string" && typeof value !== "number") return undefined;
    for (const [type, gives] of Object.entries(reference.to)) {
      const [text, prefix] = [String(value), reference.prefixes?.[type] ?? ""];
      // A workspace's own group is not the account's group of the same name.
      if (!text.startsWith(prefix) || (reference.accountOnly?.[type] !== undefined && !this.isInAccount)) continue;
      // A schema's own name says which one it is only together with the catalog beside it.
      const target =
        type === "Schema" && gives === "name"
          ? this.find(type, "fullName", `${catalogIn(holder)}.${text}`)
          : this.find(type, gives, text.slice(prefix.length));
      const variable = target && resolve(target);
      if (target && variable !== undefined) return { target, variable, gives };
    }
    return undefined;
  }

  private find(type: string, output: string, value: string): Adoptee | undefined {
    // The schemas of a catalog all give the same catalogName, so it names none of them.
    if (output === "catalogName") return undefined;
    const key = `${type} ${output}`;
    const index =
      this.indexes.get(key) ??
      new Map(
        this.adoptees
          .filter(({ definition, lookup }) => definition.type === type && (lookup === undefined || output === "id"))
          .map((each) => [output === "id" || output === "fullName" ? each.id : each.args[output], each]),
      );
    this.indexes.set(key, index);
    return index.get(value);
  }
}

function codeOf({ target, variable, gives }: Link, { as, takesResource }: Reference, takesResources: boolean): Code {
  const isWhole = target.lookup === undefined && (takesResource ?? (as !== undefined && takesResources));
  return new Code(isWhole ? variable : `${variable}.${gives}`);
}

/** One resource may stand for several fields, as a schema does for its own name and its catalog's. */
function fieldsStoodFor(references: References, pattern: string, as: string): string[] {
  const blockOf = (text: string): string => text.replace(/[^.]*$/, "");
  return Object.entries(references).flatMap(([other, reference]) =>
    reference.as === as && blockOf(other) === blockOf(pattern) ? [other.slice(blockOf(other).length)] : [],
  );
}

/** The block with one argument where some fields were. */
function withArgument(block: Fields, fields: readonly string[], name: string, value: Expression): Fields {
  return Object.fromEntries(Object.entries(block).map((entry) => (fields.includes(entry[0]) ? [name, value] : entry)));
}

function catalogIn(holder: Json): string {
  const field = Object.keys(holder as JsonObject).find((key) => /catalog(Name)?$/i.test(key));
  return (member(holder, field ?? "") as string | undefined) ?? "";
}

/** `*` is any entry of a list or a block. */
function placesAt(holder: Json, [step, ...rest]: Path, above: Path = []): Place[] {
  if (!isObject(holder) && !Array.isArray(holder)) return [];
  return Object.entries(holder).flatMap(([key, value]): Place[] => {
    if (value === undefined || (step !== "*" && step !== key)) return [];
    const path = [...above, key];
    return rest.length === 0 ? [{ path, value, holder }] : placesAt(value, rest, path);
  });
}
