import type * as pulumi from "@pulumi/pulumi";
import { packageOf } from "../../sdk-internals/resource-options";
import type { ForeignProviders, Shape } from "./definition";
import { refusal } from "./references";
import { fieldsOf } from "./shapes";

/** The package of dynamic providers. Any other's plugin would be sent the resource, and would not know it. */
export const DYNAMIC_PACKAGE = "pulumi-nodejs";

const DATABRICKS: ForeignProviders = { packages: ["databricks"], fields: ["workspace", "account"] };

/** Stops a resource that relies on another package's provider to say where it goes, as it would go to the ambient place. */
export function refuseForeignProvider(
  { type, schema, foreignProviders: { packages, fields: all } = DATABRICKS }: Shape,
  name: string,
  inputs: Record<string, unknown>,
  { provider, parent }: pulumi.CustomResourceOptions,
): void {
  const found = packages.find((each) => packageOf(provider) === each || parent?.getProvider(`${each}:index:Resource`));
  const fields = all.filter((field) => fieldsOf(schema)?.[field]);
  if (found === undefined || fields.some((field) => inputs[field] !== undefined)) return;
  const [what, how] = found === "databricks" ? ["host", ": { … }"] : ["account", ""];
  throw refusal(
    `${type} "${name}" is given or inherits a provider of @pulumi/${found}, whose ${what} it cannot see, and would go to the wrong one. ` +
      `Pass ${fields.join(" or ")}${how} instead.`,
  );
}
