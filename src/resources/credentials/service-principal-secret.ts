import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { asSet, replace, writeOnly } from "../../diff";
import { checkLevel, levelFields, levelRules, principalId } from "../access/principal-fields";
import type { ServicePrincipal } from "../access/service-principal";
import { INSTEAD_OF_PROVIDER_CONFIG } from "../connections";
import { type Definition, type Inputs, type Optional, type Outputs, Resource, text } from "../core";

const schema = z.strictObject({
  ...levelFields,
  /** The service principal, by its id and not its application id. */
  servicePrincipalId: principalId,
  /** How long the secret lasts, in seconds, such as `"7776000s"` for 90 days. Default: 730 days. */
  lifetime: z
    .string()
    .regex(/^[1-9]\d*s$/, 'must be a number of seconds and an s, such as "7776000s" for 90 days')
    .optional(),
  /** The API scopes that its tokens are limited to, such as `"sql"`. Default: all APIs. */
  scopes: z.array(text).optional(),
  /** Any text, such as the month. When it changes, a new secret is made, and then the old one is deleted. */
  timeRotating: text.optional(),
});

export type ServicePrincipalSecretDeclaration = z.infer<typeof schema>;

const output = "Remove it: the service sets it.";

export const servicePrincipalSecretDefinition: Definition<ServicePrincipalSecretDeclaration> = {
  type: "ServicePrincipalSecret",
  schema,
  rules: {
    ...levelRules,
    servicePrincipalId: replace("a secret stays with its service principal"),
    lifetime: replace("a secret's expiry is fixed", { as: writeOnly }),
    scopes: replace("a secret's scopes are fixed", { as: asSet, absent: [] }),
    timeRotating: replace("that rotates the secret", { as: writeOnly }),
  },
  references: { servicePrincipalId: { as: "servicePrincipal", to: { ServicePrincipal: "id" } } },
  outputs: ["secret", "createTime", "expireTime"],
  secrets: ["secret"],
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    servicePrincipalSecretId: "Remove it: the service picks the id.",
    api: "Give workspace or account instead.",
    lifetimeSeconds: 'Set lifetime instead, such as "7776000s".',
    expireTime: "Set lifetime instead.",
    secret: output,
    secretHash: output,
    status: output,
  },
  checks: [checkLevel],
};

export interface ServicePrincipalSecretArgs extends Inputs<
  Optional<ServicePrincipalSecretDeclaration, "servicePrincipalId">
> {
  /** The service principal, in place of `servicePrincipalId`. It brings its workspace or account. */
  servicePrincipal?: pulumi.Input<ServicePrincipal>;
}

export interface ServicePrincipalSecret extends Outputs<ServicePrincipalSecretDeclaration> {}

/**
 * An OAuth secret with which a service principal signs in. Once it has expired, a deploy with `--refresh` makes another.
 * Where the caller has an OIDC token, as most CI services do, a {@link FederationPolicy} needs no secret at all.
 *
 * @example
 * const robot = new ServicePrincipal("reports");
 * const { secret } = new ServicePrincipalSecret("reports", { servicePrincipal: robot, lifetime: "7776000s" });
 * export const credentials = { clientId: robot.applicationId, clientSecret: secret };
 */
export class ServicePrincipalSecret extends Resource {
  /** The secret itself, always encrypted in state. */
  declare readonly secret: pulumi.Output<string>;
  /** When it was made, as a time in UTC. */
  declare readonly createTime: pulumi.Output<string | undefined>;
  /** When it expires, as a time in UTC, unless it never does. */
  declare readonly expireTime: pulumi.Output<string | undefined>;

  constructor(name: string, args: ServicePrincipalSecretArgs, opts?: pulumi.CustomResourceOptions) {
    super(servicePrincipalSecretDefinition, name, args, opts);
  }
}
