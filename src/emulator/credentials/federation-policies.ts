import _ from "lodash";
import { z } from "zod";
import { identitiesOf, type Identity } from "../access/scim/identities";
import { Realm } from "../access/scim/realm";
import { readFields } from "../kernel/fields";
import type { AccountCall, Kernel } from "../kernel/kernel";
import { pageOf } from "../kernel/paging";
import { invalidParameter, refusal } from "../kernel/reply";
import { isWire, unlessEmpty, type Wire } from "../kernel/wire";
import { requireAccountAdmin } from "../roles/rights";
import { servicePrincipalIn } from "./secrets";
import { switches } from "./settings";

const Oidc = z.object({
  issuer: z.string().startsWith("https://"),
  subject: z.string().optional(),
  audiences: z.array(z.string().min(1)).optional(),
  subject_claim: z.string().optional(),
  jwks_uri: z.string().optional(),
  jwks_json: z.string().optional(),
});
const Fields = z.object({ description: z.string().optional(), oidc_policy: Oidc });
const PATHS = ["description", "oidc_policy", ...Object.keys(Oidc.shape).map((field) => `oidc_policy.${field}`)];

const Query = z.object({
  policy_id: z
    .string()
    .regex(/^[a-z\d/-]+$/)
    .optional(),
  update_mask: z.string().optional(),
  page_token: z.string().optional(),
});

export interface Policy {
  readonly id: string;
  readonly uid: string;
  readonly createdAt: number;
  updatedAt: number;
  fields: z.infer<typeof Fields>;
}

const stored = new WeakMap<Identity | Kernel, Map<string, Policy>>();

/** The federation policies of one service principal, or else of the account. */
export class Policies {
  readonly #byId: Map<string, Policy>;

  constructor(
    private readonly kernel: Kernel,
    private readonly owner?: Identity,
  ) {
    this.#byId = stored.get(owner ?? kernel) ?? new Map<string, Policy>();
    stored.set(owner ?? kernel, this.#byId);
  }

  list(): Policy[] {
    return [...this.#byId.values()];
  }

  get(id = ""): Policy {
    const policy = this.#byId.get(id);
    if (policy) return policy;
    throw refusal(404, "NOT_FOUND", `The federation policy ${id} does not exist.`);
  }

  create(body: unknown, id = this.kernel.ids.uuid()): Policy {
    const fields = this.#admit(body);
    if (this.#byId.has(id)) throw refusal(409, "ALREADY_EXISTS", `The federation policy ${id} already exists.`);
    const now = this.kernel.clock.now();
    const policy = { id, uid: this.kernel.ids.uuid(), createdAt: now, updatedAt: now, fields };
    this.#byId.set(id, policy);
    return policy;
  }

  /** With no mask, the fields that are sent change. */
  update(policy: Policy, body: unknown, mask?: string): Policy {
    const sent = isWire(body) ? body : {};
    const unmasked = PATHS.filter((path) => path !== "oidc_policy" && _.has(sent, path));
    const paths = mask === "*" ? PATHS : (mask?.split(",") ?? unmasked);
    const [unknown] = _.difference(paths, PATHS);
    if (unknown !== undefined) throw invalidParameter(`The field "${unknown}" cannot be updated.`);
    const changed = _.cloneDeep(policy.fields);
    for (const path of paths) _.set(changed, path, _.get(sent, path));
    return Object.assign(policy, { fields: this.#admit(changed), updatedAt: this.kernel.clock.now() });
  }

  delete({ id }: Policy): void {
    this.#byId.delete(id);
  }

  view({ id, uid, createdAt, updatedAt, fields }: Policy): Wire {
    const { kernel, owner } = this;
    const oidc = _.omitBy(fields.oidc_policy, (value) => _.isEmpty(value));
    return {
      name: `accounts/${kernel.accountId}/${owner ? `servicePrincipals/${owner.id}/` : ""}federationPolicies/${id}`,
      policy_id: id,
      service_principal_id: owner && BigInt(owner.id),
      uid,
      description: fields.description || undefined,
      oidc_policy: kernel.switches(switches).federationDefaultsShown ? { ...this.#defaults(), ...oidc } : oidc,
      create_time: new Date(createdAt).toISOString(),
      update_time: new Date(updatedAt).toISOString(),
    };
  }

  /** The subjects that the policies which trust a token read from it. */
  subjectsOf(claims: Wire): string[] {
    return this.list().flatMap(({ fields: { oidc_policy: policy } }) => {
      const { audiences, subject_claim } = { ...this.#defaults(), ..._.omitBy(policy, (value) => _.isEmpty(value)) };
      const subject = claims[subject_claim];
      const isTrusted = claims.iss === policy.issuer && _.intersection([claims.aud].flat(), audiences).length > 0;
      return isTrusted && typeof subject === "string" && (policy.subject ?? subject) === subject ? [subject] : [];
    });
  }

  #defaults(): { audiences: string[]; subject_claim: string } {
    return { audiences: [this.kernel.accountId], subject_claim: "sub" };
  }

  #admit(sent: unknown): Policy["fields"] {
    const fields = readFields(Fields, sent);
    const { subject } = fields.oidc_policy;
    if (this.owner && !subject) throw invalidParameter("A service principal's federation policy needs a subject.");
    if (!this.owner && subject) throw invalidParameter("An account's federation policy takes no subject.");
    return fields;
  }
}

/** Whom an OIDC token signs in: the client, under one of its own policies, or else its subject, under the account's. */
export function federatedIdentity(kernel: Kernel, claims: Wire, clientId: string | undefined): Identity | undefined {
  const identities = identitiesOf(kernel);
  const client = clientId === undefined ? undefined : identities.find("servicePrincipal", clientId);
  const candidates =
    clientId === undefined
      ? new Policies(kernel).subjectsOf(claims).flatMap((subject) => identities.named(subject))
      : _.compact([client && new Policies(kernel, client).subjectsOf(claims).length > 0 && client]);
  return candidates.find(({ kind, active }) => kind !== "group" && active);
}

export function addPolicyRoutes(kernel: Kernel): void {
  type Handle = (policies: Policies, call: AccountCall, query: z.infer<typeof Query>) => unknown;
  const route = (method: string, rest: string, handle: Handle): void => {
    for (const owner of ["", "/servicePrincipals/:principalId"]) {
      kernel.accountRoute(`${method} /api/2.0/accounts/:accountId${owner}/federationPolicies${rest}`, (call) => {
        requireAccountAdmin(kernel, call);
        const principal = owner ? servicePrincipalIn(new Realm(kernel), call.params.principalId) : undefined;
        return handle(new Policies(kernel, principal), call, readFields(Query, call.query));
      });
    }
  };

  route("POST", "", (policies, { body }, { policy_id }) => policies.view(policies.create(body, policy_id)));
  route("GET", "", (policies, _call, { page_token }) => {
    const { items, next } = pageOf(policies.list(), 100, page_token);
    return { policies: unlessEmpty(items.map((policy) => policies.view(policy))), next_page_token: next };
  });
  route("GET", "/*id", (policies, { params }) => policies.view(policies.get(params.id)));
  route("PATCH", "/*id", (policies, { params, body }, { update_mask }) =>
    policies.view(policies.update(policies.get(params.id), body, update_mask)),
  );
  route("DELETE", "/*id", (policies, { params }) => policies.delete(policies.get(params.id)));
}
