import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, keyedBy, option, ownedByKey } from "../../diff";
import { type Definition, extraField, ifExistsField, type Inputs, oneOf, type Outputs, Resource } from "../core";
import {
  ARM_ID_PARTS,
  azureChecks,
  azureFields,
  azureRules,
  ignoringCaseAndSpaces,
  userAssignedIdentityId,
  AZURE_PROVIDERS,
  hasSameArmId,
  pastTagLimits,
} from "./fields";

const schema = z.strictObject({
  ...azureFields,
  /** The identities that the connector lends to Databricks. Default: one that Azure assigns. */
  identity: z
    .strictObject({
      /** `"SystemAssigned"`, `"UserAssigned"`, `"SystemAssigned,UserAssigned"` or `"None"`. */
      type: oneOf("SystemAssigned", "UserAssigned", "SystemAssigned,UserAssigned", "None"),
      /** The ARM ids of user-assigned identities. Those that others add stay, unless `type` allows none. */
      userAssignedIdentities: z.array(userAssignedIdentityId).optional(),
    })
    .optional(),
  ...extraField,
  ...ifExistsField,
});

export type AccessConnectorDeclaration = z.infer<typeof schema>;

export const accessConnectorDefinition: Definition<AccessConnectorDeclaration> = {
  type: "AccessConnector",
  schema,
  rules: {
    ...azureRules,
    identity: inPlace({ as: ownedByKey }),
    "identity.type": inPlace({ as: ignoringCaseAndSpaces, clearWith: "SystemAssigned" }),
    "identity.userAssignedIdentities": inPlace({ as: keyedBy((id) => (id as string).toLowerCase()) }),
    extra: inPlace({ as: ownedByKey }),
    ifExists: option(),
  },
  spelling: "camelCase",
  nameField: "name",
  identity: ["resourceGroupName", "name"],
  inId: ARM_ID_PARTS,
  clashes: hasSameArmId,
  foreignProviders: AZURE_PROVIDERS,
  outputs: ["principalId", "tenantId"],
  insteadOf: { connectorName: "Write name.", "identity.identityIds": "Write userAssignedIdentities." },
  advice: [
    pastTagLimits,
    ({ args, applied }) =>
      applied?.identity?.type.includes("UserAssigned") && args.identity?.type.includes("UserAssigned") === false
        ? "loses all its user-assigned identities, also any that others added, as identity.type allows none."
        : undefined,
  ],
  checks: [
    ...azureChecks,
    ({ identity }, report) => {
      if (!identity) return;
      const isListed = (identity.userAssignedIdentities?.length ?? 0) > 0;
      if (identity.type.includes("UserAssigned") === isListed) return;
      report(
        "identity.userAssignedIdentities",
        isListed
          ? 'is not used by this identity.type. Remove it, or set the type to "UserAssigned".'
          : "needs at least one identity for this identity.type. Add its ARM id.",
      );
    },
  ],
};

export interface AccessConnectorArgs extends Inputs<AccessConnectorDeclaration> {}

export interface AccessConnector extends Outputs<AccessConnectorDeclaration> {}

/**
 * An access connector: a managed identity through which Azure Databricks reaches storage.
 *
 * @example
 * const connector = new AccessConnector("lake", { resourceGroupName: "data", location: "westeurope" });
 * export const principalId = connector.principalId;
 */
export class AccessConnector extends Resource {
  /** The ARM id. */
  readonly resourceId: pulumi.Output<string>;
  /** The object id of the system-assigned identity, to which roles on storage are given. */
  declare readonly principalId: pulumi.Output<string>;
  /** The tenant of that identity. */
  declare readonly tenantId: pulumi.Output<string>;

  constructor(name: string, args: AccessConnectorArgs, opts?: pulumi.CustomResourceOptions) {
    super(accessConnectorDefinition, name, args, opts);
    this.resourceId = this.id;
  }
}
