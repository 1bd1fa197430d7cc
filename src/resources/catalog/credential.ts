// What storage credentials and service credentials share.
import * as pulumi from "@pulumi/pulumi";
import { isEqual } from "lodash";
import { z } from "zod";
import { armId, conditional, inPlace, UNKNOWN } from "../../diff";
import { eventualValue } from "../../sdk-internals/outputs";
import { roleArn } from "../account/formats";
import type { AccessConnector } from "../azure/access-connector";
import { armIdOf, userAssignedIdentityId } from "../azure/fields";
import { type Definition, type Inputs, type Optional, type References, type Shape } from "../core";
import { currentProgram } from "../core/program";
import { externalFields, externalRules } from "./external";
import { boundWorkspaces, type IsolatedArgs } from "./isolation";
import type { SecurableOutputs } from "./securable";

const azureManagedIdentity = z.strictObject({
  /** The connector's ARM id. If this program makes the connector, give `accessConnector` instead. */
  accessConnectorId: armIdOf("Microsoft.Databricks/accessConnectors"),
  /** The ARM id of one of the connector's user-assigned identities. Default: its system-assigned one. */
  managedIdentityId: userAssignedIdentityId.optional(),
});

export const credentialFields = {
  ...externalFields,
  /** On AWS: the role that Unity Catalog assumes. */
  awsIamRole: z
    .strictObject({
      /** The role's trust policy needs this credential's outputs, so write the ARN as text, and make the role afterwards. */
      roleArn,
    })
    .optional(),
  /** On Azure: the identity of an access connector. */
  azureManagedIdentity: azureManagedIdentity.optional(),
  /** On Google Cloud: `{}` has Databricks make a service account, whose address is the output `serviceAccountEmail`. */
  databricksGcpServiceAccount: z.strictObject({}).optional(),
  /**
   * A create or an update does not try the identity. Default: `true` for the create of a credential with `awsIamRole`, as
   * the role cannot trust it yet, and otherwise `false`.
   */
  skipValidation: z.boolean().optional(),
};

/** The identities that credentials of either purpose can have. */
export const CLOUD_IDENTITIES = ["awsIamRole", "azureManagedIdentity", "databricksGcpServiceAccount"] as const;

export const credentialRules = {
  ...externalRules,
  awsIamRole: inPlace(),
  azureManagedIdentity: inPlace(),
  "azureManagedIdentity.accessConnectorId": inPlace({ as: armId }),
  "azureManagedIdentity.managedIdentityId": inPlace({ as: armId }),
  databricksGcpServiceAccount: conditional(
    "Databricks makes a service account only with a new credential",
    (_from, to) => (to === undefined ? "inPlace" : "replace"),
    { isAlwaysShown: true },
  ),
};

const credentialReferences: References = {
  "azureManagedIdentity.accessConnectorId": { as: "accessConnector", to: { AccessConnector: "id" } },
  ...boundWorkspaces,
};

/** Each output that describes the identity, with the argument that declares that identity. */
const IDENTITY_OUTPUTS = {
  externalId: "awsIamRole",
  unityCatalogIamArn: "awsIamRole",
  serviceAccountEmail: "databricksGcpServiceAccount",
} as const;

/** The parts of a definition that are the same for both purposes. */
export const credentialTraits = {
  references: credentialReferences,
  outputs: Object.keys(IDENTITY_OUTPUTS),
  holds: { contents: "its grants, and any external id or service account that Databricks gave it," },
};

export const insteadOfOutputs = {
  "awsIamRole.externalId": "Databricks chooses it. Remove it, and read the output externalId.",
  "awsIamRole.unityCatalogIamArn": "Databricks chooses it. Remove it, and read the output unityCatalogIamArn.",
  "databricksGcpServiceAccount.email": "Databricks chooses it. Remove it, and read the output serviceAccountEmail.",
};

type CredentialDeclaration = z.infer<z.ZodObject<typeof credentialFields>>;

interface ManagedIdentityArgs extends Inputs<Optional<z.infer<typeof azureManagedIdentity>, "accessConnectorId">> {
  /** The connector, in place of `accessConnectorId`. */
  accessConnector?: pulumi.Input<AccessConnector>;
}

export type CredentialArgs<Declaration extends CredentialDeclaration> = Omit<
  IsolatedArgs<Declaration>,
  "azureManagedIdentity"
>;

export interface ManagedIdentityArgument {
  /** On Azure: the identity of an access connector. */
  azureManagedIdentity?: pulumi.Input<ManagedIdentityArgs | undefined>;
}

export interface CredentialOutputs extends SecurableOutputs {
  /** With `awsIamRole`: the `sts:ExternalId` that the role's trust policy must ask for. */
  readonly externalId: pulumi.Output<string>;
  /** With `awsIamRole`: the principal that the role's trust policy must allow, beside the role itself. */
  readonly unityCatalogIamArn: pulumi.Output<string>;
  /** With `databricksGcpServiceAccount`: the address of the service account, to which roles are given. */
  readonly serviceAccountEmail: pulumi.Output<string>;
}

/**
 * In the preview of an update the engine makes every output unknown, so a new comment would seem to change the role's trust
 * policy. While the credential keeps its id and its identity, these outputs are therefore taken from state.
 */
export function keepIdentityOutputsKnown(
  credential: pulumi.CustomResource & CredentialOutputs & Record<(typeof CLOUD_IDENTITIES)[number], unknown>,
  definition: Shape,
  { additionalSecretOutputs = [] }: pulumi.CustomResourceOptions = {},
): void {
  const program = currentProgram();
  if (!program || !pulumi.runtime.isDryRun()) return;
  for (const [name, argument] of Object.entries(IDENTITY_OUTPUTS)) {
    const fromEngine = credential[name as keyof typeof IDENTITY_OUTPUTS];
    const known = credential.id.apply(async (id) => {
      const { outputs = {} } =
        (await program.stored).stack.namesakes(definition as Definition<unknown>, {}, id)[0] ?? {};
      const stored = outputs[name];
      if (typeof stored !== "string" || (await eventualValue(fromEngine, UNKNOWN)) !== UNKNOWN) return fromEngine;
      const identity = await eventualValue(credential[argument] as pulumi.Output<unknown>, UNKNOWN);
      if (!isEqual(identity, outputs[argument])) return fromEngine;
      return additionalSecretOutputs.includes(name) ? pulumi.secret(stored) : pulumi.output(stored);
    });
    Object.assign(credential, { [name]: known });
  }
}
