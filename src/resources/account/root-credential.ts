// The root credential is a field of its metastore, and no resource of its own. Each of the two names the other, and
// the service deletes neither while the other stands, so as two resources they could not be destroyed in any order.
import mapValues from "lodash/mapValues";
import { z } from "zod";
import { armId, ignoringCase, inPlace, type JsonObject, option, type RuleTable, writeOnly } from "../../diff";
import { ACCESS_CONNECTORS, armIdOf, userAssignedIdentityId } from "../azure/fields";
import { securableName } from "../catalog/securable";
import { rulesUnder, text } from "../core";
import { roleArn } from "./formats";

const identityFields = {
  awsIamRole: z.strictObject({ roleArn }).optional(),
  azureManagedIdentity: z
    .strictObject({ accessConnectorId: armIdOf(ACCESS_CONNECTORS), managedIdentityId: userAssignedIdentityId.optional() })
    .optional(),
  azureServicePrincipal: z.strictObject({ directoryId: text, applicationId: text, clientSecret: text }).optional(),
  cloudflareApiToken: z.strictObject({ accountId: text, accessKeyId: text, secretAccessKey: text }).optional(),
  databricksGcpServiceAccount: z.strictObject({}).optional(),
};

export const IDENTITIES = Object.keys(identityFields) as (keyof typeof identityFields)[];

export const rootCredentialSchema = z.strictObject({
  /**
   * Its name among the metastore's storage credentials. Another name makes a new credential, and the old one stays.
   * Default: that of the present root credential, or else `"metastore-root"`.
   */
  name: securableName.optional(),
  /** A description. */
  comment: z.string().optional(),
  ...identityFields,
  /** Has Databricks take the identity without trying it, as for a role that is made afterwards. Default: `false`. */
  skipValidation: z.boolean().optional(),
});

export type RootCredential = z.infer<typeof rootCredentialSchema>;

export const DEFAULT_ROOT_CREDENTIAL_NAME = "metastore-root";

const whileDeclared = rulesUnder("rootCredential", {
  name: inPlace({ as: ignoringCase, staysIfRemoved: true, reason: "another name makes a new credential" }),
  comment: inPlace({ clearWith: "" }),
  awsIamRole: inPlace(),
  azureManagedIdentity: inPlace(),
  "azureManagedIdentity.accessConnectorId": inPlace({ as: armId }),
  "azureManagedIdentity.managedIdentityId": inPlace({ as: armId }),
  azureServicePrincipal: inPlace(),
  "azureServicePrincipal.clientSecret": inPlace({ as: writeOnly }),
  cloudflareApiToken: inPlace(),
  "cloudflareApiToken.secretAccessKey": inPlace({ as: writeOnly }),
  databricksGcpServiceAccount: inPlace({ isAlwaysShown: true }),
  skipValidation: option(),
});

export const rootCredentialRules = { rootCredential: inPlace({ staysIfRemoved: true }), ...whileDeclared };

/** One identity can take the place of another, but no call takes the root credential away, so it stays whole. */
export function rootCredentialRulesFor({ rootCredential }: JsonObject): RuleTable {
  if (rootCredential !== undefined) return {};
  return mapValues(whileDeclared, (rule) => (rule.isOption ? rule : { ...rule, staysIfRemoved: true as const }));
}
