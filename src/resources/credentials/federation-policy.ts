import type * as pulumi from "@pulumi/pulumi";
import { attempt } from "lodash";
import { z } from "zod";
import { asSet, inPlace, jsonText, option, replace } from "../../diff";
import { principalId } from "../access/principal-fields";
import type { ServicePrincipal } from "../access/service-principal";
import { accountField, accountRule } from "../connections";
import {
  atMostOneOf,
  type Definition,
  ifExistsField,
  type Inputs,
  type Outputs,
  presenceIn,
  reportUnder,
  Resource,
  text,
} from "../core";

const httpsUrl = z.string().regex(/^https:\/\/\S+$/, "must be an address that starts with https://");

const schema = z.strictObject({
  ...accountField,
  /** The service principal that a matching token signs in as. Default: the policy is the account's, and a token signs in as whomever its subject names. */
  servicePrincipalId: principalId.optional(),
  /** The policy's name, of lower-case letters, digits, `-` and `/`. Default: the Pulumi name. */
  policyId: z
    .string()
    .regex(
      /^[a-z\d-]+(\/[a-z\d-]+)*$/,
      "must be lower-case letters, digits and -, with / only between them. Set it, if the Pulumi name has others",
    )
    .optional(),
  /** What the policy is for. */
  description: z.string().optional(),
  /** Which OIDC tokens are trusted. */
  oidcPolicy: z.strictObject({
    /** The token's `iss` claim, such as `"https://token.actions.githubusercontent.com"`. */
    issuer: httpsUrl,
    /** The token's subject, such as `"repo:acme/data:environment:prod"`. A service principal's policy needs it, and the account's takes none. */
    subject: text.optional(),
    /** The token's `aud` claim must hold one of these. Default: the account's id. */
    audiences: z.array(text).min(1, "must name an audience. Leave it out for the account's id").optional(),
    /** The claim that holds the subject. Default: `"sub"`. */
    subjectClaim: text.optional(),
    /** Where the issuer's public keys are. Default: where the issuer says. */
    jwksUri: httpsUrl.optional(),
    /** The public keys themselves, as JSON, for an issuer that Databricks cannot reach. */
    jwksJson: text.optional(),
  }),
  ...ifExistsField,
});

export type FederationPolicyDeclaration = z.infer<typeof schema>;

const KeySet = z.object({ keys: z.array(z.looseObject({})).min(1) });

function faultInKeys(json: string): string | undefined {
  const keys = KeySet.safeParse(attempt((): unknown => JSON.parse(json))).data?.keys;
  if (!keys) return 'must be a JSON Web Key Set, as in {"keys":[…]}.';
  // These are the private part of a key pair, and the whole of a shared key.
  return keys.some((key) => "d" in key || "k" in key) ? "holds a private key. Give the public keys alone." : undefined;
}

export const federationPolicyDefinition: Definition<FederationPolicyDeclaration> = {
  type: "FederationPolicy",
  schema,
  rules: {
    account: accountRule,
    servicePrincipalId: replace("a policy stays with its service principal or account"),
    policyId: replace("a policy's id is fixed"),
    description: inPlace({ clearWith: "" }),
    oidcPolicy: inPlace(),
    "oidcPolicy.audiences": inPlace({ as: asSet }),
    "oidcPolicy.subjectClaim": inPlace({ absent: "sub" }),
    "oidcPolicy.jwksJson": inPlace({ as: jsonText }),
    ifExists: option(),
  },
  // Leaving the service principal out names the account, which is a change of owner like any other.
  expand: (args) => ({ ...args, servicePrincipalId: args.servicePrincipalId ?? "" }),
  nameField: "policyId",
  identity: ["servicePrincipalId", "policyId"],
  shownInId: ["servicePrincipalId", "policyId"],
  references: { servicePrincipalId: { as: "servicePrincipal", to: { ServicePrincipal: "id" } } },
  insteadOf: { workspace: "A federation policy is made in the account. Give account instead." },
  checks: [
    (args, report) => {
      const [hasPrincipal, hasSubject] = ["servicePrincipalId" in args, "subject" in args.oidcPolicy];
      if (hasPrincipal && !hasSubject)
        report("oidcPolicy.subject", "is required for a service principal. Give the subject of the tokens to trust.");
      if (hasSubject && !hasPrincipal)
        report("oidcPolicy.subject", "is not for the account's own policy. Give servicePrincipalId, or remove it.");
    },
    ({ oidcPolicy }, report) =>
      atMostOneOf(presenceIn(oidcPolicy), ["jwksUri", "jwksJson"], reportUnder(report, "oidcPolicy")),
    ({ oidcPolicy: { jwksJson } }, report) => {
      const fault = jwksJson && faultInKeys(jwksJson);
      if (fault) report("oidcPolicy.jwksJson", fault);
    },
  ],
};

export interface FederationPolicyArgs extends Inputs<FederationPolicyDeclaration> {
  /** The service principal, in place of `servicePrincipalId`. One of the account brings its account. */
  servicePrincipal?: pulumi.Input<ServicePrincipal>;
}

export interface FederationPolicy extends Outputs<FederationPolicyDeclaration> {}

/**
 * Lets the holder of an OIDC token, such as a CI job, sign in with no stored secret: as one service principal, or under
 * the account's own policy as whomever the token names.
 *
 * @example
 * declare const deployer: ServicePrincipal;
 * new FederationPolicy("github", {
 *   servicePrincipal: deployer,
 *   oidcPolicy: { issuer: "https://token.actions.githubusercontent.com", subject: "repo:acme/data:environment:prod" },
 * });
 */
export class FederationPolicy extends Resource {
  constructor(name: string, args: FederationPolicyArgs, opts?: pulumi.CustomResourceOptions) {
    super(federationPolicyDefinition, name, args, opts);
  }
}
