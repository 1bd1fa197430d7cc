import { createHash } from "node:crypto";
import _ from "lodash";
import { z } from "zod";
import { identitiesOf, type Identity } from "../access/scim/identities";
import { notFound, Realm } from "../access/scim/realm";
import { readFields } from "../kernel/fields";
import type { AccountCall, Kernel } from "../kernel/kernel";
import { pageOf } from "../kernel/paging";
import { refusal } from "../kernel/reply";
import { unlessEmpty, type Wire } from "../kernel/wire";
import { requireAccountAdmin, requireManager } from "../roles/rights";
import { switches } from "./settings";

const MAX_SECRETS = 5;
const MAX_SECONDS = 63_072_000;

const Create = z.object({
  lifetime: z
    .string()
    .regex(/^\d+s$/)
    .transform((text) => parseInt(text))
    .pipe(z.int().min(1).max(MAX_SECONDS))
    .default(MAX_SECONDS),
  scopes: z.array(z.string()).default([]),
});
const PageQuery = z.object({ page_token: z.string().optional() });

export interface ClientSecret {
  readonly id: string;
  readonly value: string;
  readonly createdAt: number;
  readonly expiresAt: number;
  readonly scopes: readonly string[];
}

const stored = new WeakMap<Identity, ClientSecret[]>();

/** Those that have not expired. */
export function secretsOf({ clock }: Kernel, owner: Identity): ClientSecret[] {
  return (stored.get(owner) ?? []).filter(({ expiresAt }) => expiresAt > clock.now());
}

export function addSecret(kernel: Kernel, owner: Identity, body: unknown): ClientSecret {
  const { lifetime, scopes } = readFields(Create, body);
  const others = secretsOf(kernel, owner);
  if (others.length >= MAX_SECRETS && kernel.switches(switches).principalSecretsLimited)
    throw refusal(400, "RESOURCE_LIMIT_EXCEEDED", `A service principal can have at most ${MAX_SECRETS} secrets.`);
  const createdAt = kernel.clock.now();
  const id = kernel.ids.hex(64);
  const secret = {
    id,
    value: `dose${kernel.ids.secret(id)}`,
    createdAt,
    expiresAt: createdAt + lifetime * 1000,
    scopes,
  };
  stored.set(owner, [...others, secret]);
  return secret;
}

export function deleteSecret(kernel: Kernel, owner: Identity, id: string): void {
  const [[found], others] = _.partition(secretsOf(kernel, owner), { id });
  if (!found) throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `The secret ${id} does not exist.`);
  stored.set(owner, others);
}

/** The active service principal that has this application id and this secret. */
export function holderOfSecret(kernel: Kernel, clientId: string, value: unknown): Identity | undefined {
  const owner = identitiesOf(kernel).find("servicePrincipal", clientId);
  return owner?.active && secretsOf(kernel, owner).some((secret) => secret.value === value) ? owner : undefined;
}

function view({ id, value, createdAt, expiresAt, scopes }: ClientSecret): Wire {
  const create_time = new Date(createdAt).toISOString();
  return {
    id,
    secret_hash: createHash("sha256").update(value).digest("hex"),
    status: "ACTIVE",
    create_time,
    update_time: create_time,
    expire_time: new Date(expiresAt).toISOString(),
    scopes: unlessEmpty(scopes),
  };
}

export function servicePrincipalIn(realm: Realm, id = ""): Identity {
  const identity = realm.get(id);
  if (identity?.kind !== "servicePrincipal") throw notFound("servicePrincipal", id);
  return identity;
}

export function addSecretRoutes(kernel: Kernel): void {
  const route = (method: string, rest: string, handle: (owner: Identity, call: AccountCall) => unknown): void => {
    const path = `servicePrincipals/:principalId/credentials/secrets${rest}`;
    kernel.workspaceRoute(`${method} /api/2.0/accounts/${path}`, (call) => {
      const owner = servicePrincipalIn(new Realm(kernel, call.workspace), call.params.principalId);
      requireManager(kernel, call.principal, owner);
      return handle(owner, call);
    });
    kernel.accountRoute(`${method} /api/2.0/accounts/:accountId/${path}`, (call) => {
      requireAccountAdmin(kernel, call);
      return handle(servicePrincipalIn(new Realm(kernel), call.params.principalId), call);
    });
  };

  route("POST", "", (owner, { body }) => {
    const secret = addSecret(kernel, owner, body);
    return { ...view(secret), secret: secret.value };
  });
  route("GET", "", (owner, { query }) => {
    const { items, next } = pageOf(secretsOf(kernel, owner), 100, readFields(PageQuery, query).page_token);
    return { secrets: unlessEmpty(items.map(view)), next_page_token: next };
  });
  route("DELETE", "/:id", (owner, { params: { id = "" } }) => deleteSecret(kernel, owner, id));
}
