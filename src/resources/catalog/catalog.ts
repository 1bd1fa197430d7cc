import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, ownedByKey, replace } from "../../diff";
import { atMostOneOf, oneOf, type Outputs, presenceIn, Resource, text, textMap } from "../core";
import { containerFields, containerRules, keepsLastProperties } from "./container";
import type { ExternalConnection } from "./external-connection";
import { bindsEachOnce, boundWorkspaces, type IsolatedArgs, isolationRules, workspaceBinding } from "./isolation";
import {
  followsRename,
  securable,
  securableFields,
  securableName,
  type SecurableOutputs,
  securableRules,
} from "./securable";

const schema = z.strictObject({
  ...securableFields,
  ...containerFields,
  /** `"ISOLATED"` keeps it to the workspaces that are bound to it. Default: `"OPEN"`. */
  isolationMode: oneOf("OPEN", "ISOLATED").optional(),
  /**
   * The workspaces that may use it while it is isolated. Others' entries stay. The workspace that deploys is always bound
   * before it is isolated, or it could not be reached again.
   */
  workspaceBindings: z
    .array(
      workspaceBinding.extend({
        /** That workspace may only read. Default: `false`. */
        readOnly: z.boolean().optional(),
      }),
    )
    .optional(),
  /** For a foreign catalog: the connection to its source. */
  connectionName: securableName.optional(),
  /** For a foreign catalog: what to show of the source, such as `{ database: "shop" }`. */
  options: textMap.optional(),
  /** For a shared catalog: the Delta Sharing provider. */
  providerName: text.optional(),
  /** For a shared catalog: the provider's share. */
  shareName: text.optional(),
  /** A key of your own for its managed storage. */
  managedEncryptionSettings: z
    .strictObject({
      /** On AWS and Google Cloud: the id of a customer-managed key of the account. */
      customerManagedKeyId: text.optional(),
      /** On Azure: the key's address in its vault. */
      azureKeyVaultKeyId: text.optional(),
      /** On Azure: how the key is reached. */
      azureEncryptionSettings: z
        .strictObject({
          /** The vault's Microsoft Entra tenant. */
          azureTenantId: text,
          /** The ARM id of an access connector that may use the key. */
          azureCmkAccessConnectorId: text.optional(),
          /** The ARM id of that connector's user-assigned identity. */
          azureCmkManagedIdentityId: text.optional(),
        })
        .optional(),
    })
    .optional(),
});

export type CatalogDeclaration = z.infer<typeof schema>;

const ONE_SOURCE = "a catalog keeps its source";

export const catalogDefinition = securable<CatalogDeclaration>({
  type: "Catalog",
  schema,
  rules: {
    ...securableRules,
    ...containerRules,
    ...isolationRules("OPEN"),
    "workspaceBindings.readOnly": inPlace({ absent: false }),
    connectionName: followsRename,
    options: replace(ONE_SOURCE, { as: ownedByKey }),
    "options.authorized_paths": inPlace({ staysIfRemoved: true }),
    providerName: replace(ONE_SOURCE, { as: ignoringCase }),
    shareName: replace(ONE_SOURCE, { as: ignoringCase }),
    managedEncryptionSettings: inPlace({ staysIfRemoved: true }),
  },
  references: { connectionName: { as: "connection", to: { ExternalConnection: "name" } }, ...boundWorkspaces },
  advice: [keepsLastProperties],
  holds: { contents: "its grants, and under forceDestroy its schemas and their data,", staysWhileNamed: true },
  checks: [
    bindsEachOnce,
    (args, report) => atMostOneOf(presenceIn(args), ["connectionName", "providerName"], report),
    (args, report) => {
      const { providerName, shareName, storageRoot, connectionName, options } = presenceIn(args);
      if (providerName !== shareName) report([], "needs providerName and shareName together. Give both, or neither.");
      if (providerName && storageRoot) report("storageRoot", "is not for a shared catalog. Remove it.");
      if (options && !connectionName) report("options", "is for a foreign catalog. Add connection, or use properties.");
    },
  ],
});

export interface CatalogArgs extends IsolatedArgs<CatalogDeclaration> {
  /** For a foreign catalog: the connection, in place of `connectionName`. It brings its workspace. */
  connection?: pulumi.Input<ExternalConnection>;
}

export interface Catalog extends Omit<Outputs<CatalogDeclaration>, "name">, SecurableOutputs {}

/**
 * A catalog of Unity Catalog: a standard, a foreign or a shared one. A changed `name` renames it in place, and it is
 * deleted only if it is empty.
 *
 * @example
 * const sales = new Catalog("sales", { owner: "data-admins", comment: "Orders and invoices" });
 */
export class Catalog extends Resource {
  constructor(name: string, args: CatalogArgs = {}, opts?: pulumi.CustomResourceOptions) {
    super(catalogDefinition, name, args, opts);
  }
}
