import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { asSet, inPlace, replace, type RuleTable, writeOnly } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { type Definition, type Inputs, type Outputs, Resource, text } from "../core";
import { applicationId } from "./principal-fields";

const schema = z.strictObject({
  ...workspaceField,
  /** The service principal on whose behalf the token is made, on AWS and GCP. Default: the one who deploys owns it. */
  applicationId: applicationId.optional(),
  /** What the token is for. Default: the Pulumi name. */
  comment: z.string().optional(),
  /** How long the token lasts. Default: as long as the workspace allows. */
  lifetimeSeconds: z.int().min(1).optional(),
  /** The API scopes that the token is limited to, such as `"sql"`. Default: left to the workspace. */
  scopes: z.array(text).optional(),
  /** Stops the workspace from narrowing the token to the APIs that it is seen to use. Default: left to the workspace. */
  disableAutoscoping: z.boolean().optional(),
});

export type TokenDeclaration = z.infer<typeof schema>;

const OWNER_EDITS = "only its owner can edit a token";

export const tokenDefinition: Definition<TokenDeclaration> = {
  type: "Token",
  schema,
  rules: {
    workspace: workspaceRule,
    applicationId: replace("a token stays with its owner", { as: writeOnly }),
    comment: inPlace({ absent: "" }),
    lifetimeSeconds: replace("a token's expiry is fixed", { as: writeOnly }),
    scopes: inPlace({ as: asSet }),
    disableAutoscoping: replace("autoscoping is chosen when a token is made", { as: writeOnly }),
  },
  rulesFor: (args): RuleTable =>
    args.applicationId
      ? { comment: replace(OWNER_EDITS, { absent: "" }), scopes: replace(OWNER_EDITS, { as: asSet }) }
      : {},
  // Leaving the owner out names the one who deploys, which is a change of owner like any other.
  expand: ({ applicationId: owner = "", ...args }) => ({
    ...args,
    applicationId: typeof owner === "string" ? owner.toLowerCase() : owner,
  }),
  nameField: "comment",
  outputs: ["tokenValue", "creationTime", "expiryTime"],
  secrets: ["tokenValue"],
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    servicePrincipal: "Give its applicationId as applicationId.",
    expiryTime: "Set lifetimeSeconds instead.",
  },
};

export interface TokenArgs extends Inputs<TokenDeclaration> {}

export interface Token extends Outputs<TokenDeclaration> {}

/**
 * A personal access token, of the one who deploys or on behalf of a service principal. Once it has expired, a deploy with
 * `--refresh` makes another.
 *
 * @example
 * const token = new Token("dashboards", { lifetimeSeconds: 30 * 24 * 3600 });
 * export const tokenValue = token.tokenValue;
 */
export class Token extends Resource {
  /** The token's id, which is not a secret. */
  readonly tokenId: pulumi.Output<string>;
  /** The token itself, always encrypted in state. */
  declare readonly tokenValue: pulumi.Output<string>;
  /** When it was made, in milliseconds since the epoch. */
  declare readonly creationTime: pulumi.Output<number>;
  /** When it expires, in milliseconds since the epoch; -1 for never. */
  declare readonly expiryTime: pulumi.Output<number>;

  constructor(name: string, args: TokenArgs = {}, opts?: pulumi.CustomResourceOptions) {
    super(tokenDefinition, name, args, opts);
    this.tokenId = this.id;
  }
}
