import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace } from "../../diff";
import { type Advice, type Inputs, oneOf, type Optional, type Outputs, presenceIn, Resource } from "../core";
import type { Catalog } from "./catalog";
import { containerFields, containerRules, keepsLastProperties } from "./container";
import type { ExternalConnection } from "./external-connection";
import {
  followsRename,
  inCatalog,
  securable,
  securableFields,
  securableName,
  type SecurableOutputs,
  securableRules,
} from "./securable";

const MANAGED = "STORAGE_TYPE_MANAGED";
const EXTERNAL = "STORAGE_TYPE_EXTERNAL";

const secretStorage = z.strictObject({
  /** `"STORAGE_TYPE_EXTERNAL"` imports them from a secret manager. It is refused while the schema has secrets of its own. */
  storageType: oneOf(MANAGED, EXTERNAL),
  /** For external storage: the connection to the secret manager. If this program makes it, give `connection` instead. */
  connectionName: securableName.optional(),
});

const schema = z.strictObject({
  ...securableFields,
  /** The catalog's name. If this program makes the catalog, give `catalog` instead. */
  catalogName: securableName,
  ...containerFields,
  /** Where its Unity Catalog secrets are kept. Default: Databricks manages them. */
  secretStorage: secretStorage.optional(),
});

export type SchemaDeclaration = z.infer<typeof schema>;

const hidesImportedSecrets: Advice<SchemaDeclaration> = ({ args, applied }) =>
  applied?.secretStorage?.storageType === EXTERNAL &&
  (!presenceIn(args).secretStorage || args.secretStorage?.storageType === MANAGED)
    ? "no longer shows the secrets that it imported, as secretStorage changed. Their values stay in the secret manager, " +
      "but a later import does not bring back the grants on them."
    : undefined;

export const schemaDefinition = securable<SchemaDeclaration>({
  type: "Schema",
  schema,
  rules: {
    ...securableRules,
    ...containerRules,
    catalogName: followsRename,
    secretStorage: inPlace({ clearWith: {} }),
    "secretStorage.storageType": inPlace({ absent: MANAGED }),
    "secretStorage.connectionName": inPlace({ as: ignoringCase }),
  },
  references: {
    ...inCatalog,
    "secretStorage.connectionName": { as: "connection", to: { ExternalConnection: "name" } },
  },
  advice: [keepsLastProperties, hidesImportedSecrets],
  checks: [
    ({ secretStorage: storage }, report) => {
      if (!storage) return;
      const isNamed = presenceIn(storage).connectionName;
      if (storage.storageType === EXTERNAL && !isNamed)
        report("secretStorage", "needs the connection to its secret manager. Add connection or connectionName.");
      if (storage.storageType === MANAGED && isNamed)
        report(
          "secretStorage.connectionName",
          `is for external storage. Remove it, or set storageType to "${EXTERNAL}".`,
        );
    },
  ],
  holds: { contents: "its grants, and under forceDestroy its tables and volumes,", staysWhileNamed: true },
});

interface SecretStorageArgs extends Inputs<z.infer<typeof secretStorage>> {
  /** The connection, in place of `connectionName`. */
  connection?: pulumi.Input<ExternalConnection>;
}

export interface SchemaArgs extends Inputs<Optional<Omit<SchemaDeclaration, "secretStorage">, "catalogName">> {
  /** Where its Unity Catalog secrets are kept. Default: Databricks manages them. */
  secretStorage?: pulumi.Input<SecretStorageArgs | undefined>;
  /** The catalog, in place of `catalogName`. It brings its workspace. */
  catalog?: pulumi.Input<Catalog>;
}

export interface Schema extends Omit<Outputs<SchemaDeclaration>, "name">, SecurableOutputs {}

/**
 * A schema in a catalog. It follows a renamed catalog with no write, and is deleted only if it is empty.
 *
 * @example
 * const raw = new Schema("raw", { catalog: new Catalog("sales") });
 */
export class Schema extends Resource {
  constructor(name: string, args: SchemaArgs, opts?: pulumi.CustomResourceOptions) {
    super(schemaDefinition, name, args, opts);
  }
}
