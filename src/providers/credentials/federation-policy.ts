import { isEqual, omit, pick, uniq } from "lodash";
import { isTaken } from "../../api/access/principals";
import { scimOf } from "../../api/access/scim";
import { FederationPolicies, type Policy, policyIdOf } from "../../api/credentials/federation-policies";
import { federatedSignIn } from "../../api/credentials/in-use";
import { isMissing } from "../../api/databricks";
import type { Http } from "../../api/http";
import type { AccountAddress } from "../../api/sign-in/address";
import { accountTarget } from "../../api/sign-in/targets";
import { compact, type JsonObject, member } from "../../diff";
import { fromWire, snakeCase, toWire } from "../../resources/core";
import {
  type FederationPolicyDeclaration,
  federationPolicyDefinition,
} from "../../resources/credentials/federation-policy";
import { type Handler, type Scope, Stale, type Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inAccount } from "../scopes";

interface Api {
  readonly http: Http;
  readonly account: AccountAddress;
  /** Those of the service principal that the arguments name, or else those of the account. */
  readonly policies: FederationPolicies;
  /** Two principals may each have a policy of one id, so a stored id starts with this. */
  readonly prefix: string;
}

const { schema } = federationPolicyDefinition;

const account = inAccount((http, address) => ({ http, account: address }));

const scope: Scope<Api> = {
  ...account,
  connect(args, runtime) {
    const place = account.connect(args, runtime);
    const owner = args.servicePrincipalId as string | undefined;
    return {
      ...place,
      policies: new FederationPolicies(place.http, place.account.accountId, owner),
      prefix: `${owner ? `servicePrincipals/${owner}/` : ""}federationPolicies/`,
    };
  },
};

const bodyOf = (fields: JsonObject): JsonObject => toWire(schema, omit(fields, "servicePrincipalId", "policyId"));

export const federationPolicy: Handler<FederationPolicyDeclaration, Api, Policy> = {
  definition: federationPolicyDefinition,
  scope,

  async read({ api, args: { servicePrincipalId } }, id) {
    const policyId = id.slice(api.prefix.length);
    const raw = await api.policies.get(policyId);
    const fields = raw && fromWire(schema, pick(raw, "description", "oidc_policy"));
    return raw && { value: compact({ ...fields, servicePrincipalId, policyId }), raw };
  },

  chosen: ({ api }, { value }) =>
    isEqual(member(value.oidcPolicy, "audiences"), [api.account.accountId])
      ? omit(value, "oidcPolicy.audiences")
      : value,

  find: async ({ api, args: { policyId = "" } }) => ((await api.policies.get(policyId)) ? [api.prefix + policyId] : []),

  listing: {
    isFull: true,
    list: async ({ policies, prefix }) =>
      (await policies.list()).map((raw) => ({ id: prefix + policyIdOf(raw), name: policyIdOf(raw), raw })),
  },

  /** `import` takes the policy's own id, the stored one, or the full name that the service gives. */
  completeId({ api: { prefix } }, given) {
    const id = given.includes("federationPolicies/") ? given.replace(/^accounts\/[^/]+\//, "") : prefix + given;
    if (id.startsWith(prefix)) return Promise.resolve(id);
    throw new Refusal(`cannot adopt ${given}, as its arguments name one of ${prefix}. Correct servicePrincipalId.`);
  },

  async create(step) {
    const { api, args, declared } = step;
    const { policyId = "", servicePrincipalId } = args;
    const id = await step.once(async () => {
      await api.policies.create(policyId, bodyOf(declared)).catch((error: unknown) => {
        if (isTaken(error)) throw new Stale(error.message);
        if (!servicePrincipalId || !isMissing(error)) throw error;
        throw new Refusal(
          `has a service principal that is not in the account (${servicePrincipalId}). Check servicePrincipalId.`,
        );
      });
      return api.prefix + policyId;
    });
    return { id };
  },

  async update({ api, id, edits, target }) {
    const paths = uniq(edits.map(({ path }) => path.slice(0, 2).map(snakeCase).join(".")));
    if (paths.length > 0) await api.policies.update(id.slice(api.prefix.length), bodyOf(target), paths);
    return {};
  },

  async delete(step, id) {
    const { policies, prefix } = step.api;
    const policyId = id.slice(prefix.length);
    if (!(await admitsDeployer(step))) return policies.remove(policyId);
    // In turns, or two deletes could each count on the other's policy.
    return step.runtime.inTurn([prefix], async () => {
      if ((await policies.list()).every((policy) => policyIdOf(policy) === policyId)) {
        throw new Refusal(
          "was not deleted, as it is the last policy under which this deploy can sign in. Deploy this change with " +
            "another sign-in, or add the policy that takes its place.",
        );
      }
      await policies.remove(policyId);
    });
  },
};

/** Whether this deploy signs in under one of the policies of the resource's service principal, or of its account. */
async function admitsDeployer({ api, args, runtime }: Step<FederationPolicyDeclaration, Api>): Promise<boolean> {
  const signIn = federatedSignIn(runtime, accountTarget(runtime, api.account));
  if (!signIn) return false;
  if (!args.servicePrincipalId) return signIn.clientId === undefined;
  const principal = await scimOf(api.http, api.account).servicePrincipals.cache.fresh(args.servicePrincipalId);
  return principal !== undefined && principal.applicationId?.toLowerCase() === signIn.clientId?.toLowerCase();
}
