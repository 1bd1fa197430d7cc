import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { replace } from "../../diff";
import { type Outputs, presenceIn, Resource, strictlyOneOf } from "../core";
import { type InSchemaArgs, inSchemaFields, inSchemaRules, type SchemaArgument } from "./in-schema";
import { inSchema, sameUrl, securable, type SecurableOutputs, storageUrl } from "./securable";

const schema = z.strictObject({
  ...inSchemaFields,
  /** The files of an `"EXTERNAL"` volume lie at `storageLocation`, and outlive it. Default: `"MANAGED"`. */
  volumeType: strictlyOneOf("MANAGED", "EXTERNAL").optional(),
  /** For an external volume: where its files are. It must lie in an external location. */
  storageLocation: storageUrl.optional(),
});

export type VolumeDeclaration = z.infer<typeof schema>;

const STAYS_PUT = "its files cannot be moved";

export const volumeDefinition = securable<VolumeDeclaration>({
  type: "Volume",
  schema,
  rules: { ...inSchemaRules, volumeType: replace(STAYS_PUT), storageLocation: replace(STAYS_PUT, { as: sameUrl }) },
  expand: (args) => ({ volumeType: "MANAGED", ...args }),
  references: inSchema,
  holds: { contents: "its grants, and under forceDestroy its files," },
  checks: [
    (args, report) => {
      const isExternal = args.volumeType === "EXTERNAL";
      if (isExternal === (presenceIn(args).storageLocation ?? false)) return;
      if (isExternal) report("storageLocation", "is required for an external volume. Add it.");
      else report("storageLocation", 'is not for a managed volume. Remove it, or set volumeType: "EXTERNAL".');
    },
  ],
});

export interface VolumeArgs extends InSchemaArgs<VolumeDeclaration>, SchemaArgument {}

export interface Volume extends Omit<Outputs<VolumeDeclaration>, "name">, SecurableOutputs {}

/**
 * A volume of files in a schema. A managed one is deleted only if it holds no file.
 *
 * @example
 * const raw = new Schema("raw", { catalogName: "sales" });
 * export const inbox = new Volume("inbox", { schema: raw }).volumePath;
 */
export class Volume extends Resource {
  /** The path by which code reaches its files, such as `/Volumes/sales/raw/inbox`. */
  readonly volumePath: pulumi.Output<string>;

  constructor(name: string, args: VolumeArgs, opts?: pulumi.CustomResourceOptions) {
    super(volumeDefinition, name, args, opts);
    this.volumePath = this.fullName.apply((fullName) => `/Volumes/${fullName.replaceAll(".", "/")}`);
  }
}
