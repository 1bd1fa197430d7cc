import { resourceArguments } from "../../resources/core";
import { changedAt, Code, type Expression, type Fields, isFields } from "./expression";
import type { Adoptee } from "./survey";

/** Gives the variable of an exported resource, if it is one that can be referred to from here. */
export type Resolve = (type: string, id: string) => string | undefined;

/** Where the rules of a policy name pools. */
const POOLS_IN_RULES = ["definition", "policyFamilyDefinitionOverrides"].flatMap((rules) =>
  ["instance_pool_id", "driver_instance_pool_id"].flatMap((attribute) =>
    [["value"], ["defaultValue"], ["values", "*"]].map((field) => [rules, attribute, ...field]),
  ),
);

/** The arguments with variables in place of the ids of exported resources. */
export function withReferences({ definition }: Adoptee, args: Fields, resolve: Resolve): Fields {
  const variableOf = (type: string, id: Expression | undefined): string | undefined =>
    typeof id === "string" || typeof id === "number" ? resolve(type, String(id)) : undefined;
  let result: Expression = args;

  for (const { path, field: idField, as: argument = "", to } of resourceArguments(definition.references)) {
    const [type = ""] = Object.keys(to);
    result = changedAt(result, path.slice(0, -1), (holder) => {
      const variable = isFields(holder) ? variableOf(type, holder[idField]) : undefined;
      if (variable === undefined) return holder;
      const fields = Object.entries(holder as Fields);
      return Object.fromEntries(fields.map((field) => (field[0] === idField ? [argument, new Code(variable)] : field)));
    });
  }
  for (const path of POOLS_IN_RULES) {
    result = changedAt(result, path, (id) => {
      const variable = variableOf("InstancePool", id);
      return variable === undefined ? id : new Code(`${variable}.id`);
    });
  }
  return result as Fields;
}
