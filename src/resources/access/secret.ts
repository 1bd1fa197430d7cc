import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, option, replace } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import {
  type Definition,
  exactlyOneOf,
  ifExistsField,
  type Inputs,
  type Optional,
  type Outputs,
  presenceIn,
  Resource,
} from "../core";
import { orName } from "./principal-fields";
import { secretName, type SecretScope } from "./secret-scope";

const MAX_KIB = 128;

const schema = z.strictObject({
  ...workspaceField,
  /** The name of the scope. */
  scope: secretName,
  /** The key, which is unique in the scope whatever its case. Default: the Pulumi name. */
  key: secretName.optional(),
  /** The value, of up to 128 KiB. It is encrypted in state, whether or not it is marked secret. Give this or `bytesValue`. */
  stringValue: z.string().optional(),
  /** A binary value, in Base64. It is encrypted in state too. */
  bytesValue: z.base64("must be Base64. Give text as stringValue").optional(),
  ...ifExistsField,
});

export type SecretDeclaration = z.infer<typeof schema>;

const value = inPlace({ reason: "a cluster that names it in its settings takes it up at its next start" });

export const secretDefinition: Definition<SecretDeclaration> = {
  type: "Secret",
  schema,
  shownInId: ["scope", "key"],
  rules: {
    workspace: workspaceRule,
    scope: replace("a secret cannot move", { as: ignoringCase }),
    key: replace("a secret cannot be renamed", { as: ignoringCase }),
    stringValue: value,
    bytesValue: value,
    ifExists: option(),
  },
  nameField: "key",
  identity: ["scope", "key"],
  outputs: ["lastUpdatedTimestamp"],
  secrets: ["stringValue", "bytesValue"],
  references: { scope: { as: "secretScope", to: { SecretScope: "id" }, holds: true } },
  insteadOf: INSTEAD_OF_PROVIDER_CONFIG,
  checks: [(args, report) => exactlyOneOf(presenceIn(args), ["stringValue", "bytesValue"], report)],
  advice: [
    ({ args: { stringValue = "", bytesValue = "" }, applied }) => {
      const isDeployed = applied && (applied.stringValue ?? applied.bytesValue) === stringValue + bytesValue;
      return !isDeployed && Buffer.byteLength(stringValue) + Buffer.byteLength(bytesValue, "base64") > MAX_KIB * 1024
        ? `has a value above the documented limit of ${MAX_KIB} KiB. It is sent, and the service decides.`
        : undefined;
    },
  ],
};

export interface SecretArgs extends Inputs<Optional<SecretDeclaration, "scope">> {
  /** The scope, in place of `scope`. It brings its workspace. */
  secretScope?: pulumi.Input<SecretScope>;
}

export interface Secret extends Outputs<SecretDeclaration> {
  readonly key: pulumi.Output<string>;
  /** The declared text. It resolves to `undefined` for a secret that is given `bytesValue`. */
  readonly stringValue: pulumi.Output<string>;
}

/**
 * One secret in a scope. Its value cannot be read back, so any write by someone else shows as drift.
 *
 * @example
 * const password = new Secret("password", { scope: "etl", stringValue: new pulumi.Config().requireSecret("password") });
 * export const sparkConf = { "spark.etl.password": password.configReference };
 */
export class Secret extends Resource {
  /** `{{secrets/scope/key}}`, which stands for the value in Spark settings and environment variables. */
  readonly configReference: pulumi.Output<string>;
  /** When the declared value was written, in milliseconds since the epoch. */
  declare readonly lastUpdatedTimestamp: pulumi.Output<number>;

  constructor(name: string, args: SecretArgs, opts?: pulumi.CustomResourceOptions) {
    super(secretDefinition, name, args, opts);
    this.configReference = pulumi.interpolate`{{secrets/${this.scope}/${orName(this.key, name)}}}`;
  }
}
