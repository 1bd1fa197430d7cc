import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { armId, compact, ignoringCase, option, replace, UNKNOWN } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import {
  type Definition,
  ifExistsField,
  type Inputs,
  oneOf,
  softLimit,
  strictlyOneOf,
  type Outputs,
  Resource,
  text,
  whenKnown,
} from "../core";

/** The name of a scope, or a key in one. */
export const secretName = softLimit(
  z.string().regex(/^[\w.@/-]+$/, "must be letters (A to Z), digits, or any of - _ . @ /"),
  { max: 128 },
);

const schema = z.strictObject({
  ...workspaceField,
  /** The name, which is unique whatever its case, and is the id too. Default: the Pulumi name. */
  name: secretName.optional(),
  /** `"users"` lets everyone manage the scope. It is used only at create. Default: the one who deploys manages it. */
  initialManagePrincipal: oneOf("users").optional(),
  /** The Azure Key Vault that holds the secrets. It takes a Microsoft Entra sign-in. Default: Databricks holds them. */
  keyvaultMetadata: z
    .strictObject({
      /** The vault's ARM id. */
      resourceId: text,
      /** The vault's address, such as `https://acme.vault.azure.net/`. */
      dnsName: text,
    })
    .optional(),
  /** `"AZURE_KEYVAULT"` with `keyvaultMetadata`, and else `"DATABRICKS"`. Default: whichever of those applies. */
  backendType: strictlyOneOf("DATABRICKS", "AZURE_KEYVAULT").optional(),
  ...ifExistsField,
});

export type SecretScopeDeclaration = z.infer<typeof schema>;

export const backendOf = (keyVault: unknown): string => (keyVault === undefined ? "DATABRICKS" : "AZURE_KEYVAULT");

const FIXED = "a scope cannot be edited, and its secrets and ACLs go with it";

export const secretScopeDefinition: Definition<SecretScopeDeclaration> = {
  type: "SecretScope",
  schema,
  shownInId: ["name"],
  rules: {
    workspace: workspaceRule,
    name: replace(FIXED, { as: ignoringCase }),
    initialManagePrincipal: option(),
    keyvaultMetadata: replace(FIXED),
    "keyvaultMetadata.*": replace(FIXED, { as: armId }),
    backendType: replace(FIXED),
    ifExists: option(),
  },
  // An unknown vault may turn out to be none.
  expand: (args) =>
    compact({ ...args, backendType: args.keyvaultMetadata === UNKNOWN ? UNKNOWN : backendOf(args.keyvaultMetadata) }),
  nameField: "name",
  claims: {
    SecretScope: (args: SecretScopeDeclaration) => {
      const items = whenKnown(() => [(args.name ?? "").toLowerCase()]);
      return { parent: "secret scopes", items: items ?? [], isPartial: !items, isIrreversible: true };
    },
  },
  holds: { contents: "its secrets and ACLs", staysWhileNamed: true },
  insteadOf: INSTEAD_OF_PROVIDER_CONFIG,
  checks: [
    ({ backendType, keyvaultMetadata }, report) => {
      if (backendType !== undefined && backendType !== backendOf(keyvaultMetadata)) {
        report("backendType", 'must be "AZURE_KEYVAULT" if, and only if, keyvaultMetadata is given. Leave it out.');
      }
    },
  ],
  advice: [
    ({ args, applied }) =>
      applied && applied.initialManagePrincipal !== args.initialManagePrincipal
        ? "keeps its ACLs, as initialManagePrincipal is used only at create. Use SecretAcl to change who manages it."
        : undefined,
  ],
};

export interface SecretScopeArgs extends Inputs<SecretScopeDeclaration> {}

export interface SecretScope extends Outputs<SecretScopeDeclaration> {
  readonly name: pulumi.Output<string>;
}

/**
 * A secret scope, held by Databricks or by an Azure Key Vault. Deleting it deletes every secret that Databricks holds in it.
 *
 * @example
 * const scope = new SecretScope("etl");
 * new Secret("password", { secretScope: scope, stringValue: new pulumi.Config().requireSecret("password") });
 */
export class SecretScope extends Resource {
  constructor(name: string, args: SecretScopeArgs = {}, opts?: pulumi.CustomResourceOptions) {
    super(secretScopeDefinition, name, args, opts);
  }
}
