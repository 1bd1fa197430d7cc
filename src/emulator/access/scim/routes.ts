import _ from "lodash";
import { z } from "zod";
import { integer, readFields } from "../../kernel/fields";
import type { AccountCall, Kernel } from "../../kernel/kernel";
import { refusal, Reply } from "../../kernel/reply";
import type { Wire } from "../../kernel/wire";
import { mayReadSelf } from "./callers";
import { adminsOnly } from "./errors";
import { parseFilter } from "./filter";
import type { Identity, IdentityKind } from "./identities";
import { isVisible, noteCreated } from "./lag";
import { SCIM_TYPES, notFound, Realm } from "./realm";
import { rosterOf } from "./roster";
import { type CallClass, Throttle } from "./throttle";
import { plainView, shownList, viewer } from "./view";
import { create, patch, replace } from "./writes";

const IN_WORKSPACE = "/api/2.0/preview/scim/v2";
const IN_ACCOUNT = "/api/2.0/accounts/:accountId/scim/v2";

/** All that a list shows to a caller who is not an admin. */
const PUBLIC_ATTRIBUTES = ["id", "displayName", "userName", "applicationId"];

/** Listing members times out in large workspaces. Where that begins is not published. */
const MAX_LISTED_MEMBERS = 10_000;

const names = z.string().transform((text) => text.split(","));
const Query = z.object({
  filter: z.string().optional(),
  attributes: names.optional(),
  excludedAttributes: names.default([]),
  startIndex: integer(1).default(1),
  count: integer(0).default(100),
});

interface ScimCall extends AccountCall {
  realm: Realm;
  isAdmin: boolean;
}

/** Shows identities with the attributes that the query asks for. */
function projector({ realm, query, isAdmin }: ScimCall): (identity: Identity) => Wire {
  const { attributes, excludedAttributes } = readFields(Query, query);
  if (!isAdmin && attributes?.includes("externalId")) throw adminsOnly();
  const view = viewer(realm);
  return (identity) => {
    const shown = isAdmin ? view(identity) : _.pick(plainView(identity), PUBLIC_ATTRIBUTES);
    return _.omit(attributes ? _.pick(shown, "id", attributes) : shown, excludedAttributes);
  };
}

function list(call: ScimCall, kind: IdentityKind): Wire {
  const { realm } = call;
  const { filter, startIndex, count } = readFields(Query, call.query);
  if (!call.isAdmin && kind === "servicePrincipal" && realm.switches.servicePrincipalListNeedsAdmin)
    throw adminsOnly(call.path);
  const matches = filter === undefined ? undefined : parseFilter(filter);
  const found = realm
    .all(kind)
    .filter((identity) => (matches?.(plainView(identity)) ?? true) && isVisible(realm, identity));
  const size = Math.min(count, realm.switches.scimPagesCapped ? 100 : 10_000);
  const omitted = [
    ...(realm.roster ? [] : ["members"]),
    ...(realm.switches.scimListsOmitFields ? ["entitlements", "externalId"] : []),
  ];
  const page = found
    .slice(startIndex - 1, startIndex - 1 + size)
    .map(projector(call))
    .map((item): Wire => _.omit(item, omitted));
  if (_.sumBy(page, ({ members }) => (Array.isArray(members) ? members.length : 0)) > MAX_LISTED_MEMBERS)
    throw refusal(504, "TEMPORARILY_UNAVAILABLE", "The service is taking too long to process your request.");
  return {
    schemas: ["urn:ietf:params:scim:api:messages:2.0:ListResponse"],
    totalResults: found.length,
    startIndex,
    itemsPerPage: page.length,
    Resources: shownList(realm, page),
  };
}

function identityInPath({ realm, params: { id = "" }, method }: ScimCall, kind: IdentityKind): Identity {
  const identity = realm.get(id);
  if (identity?.kind !== kind || (method === "GET" && !isVisible(realm, identity))) throw notFound(kind, id);
  return identity;
}

export function addScimRoutes(kernel: Kernel): void {
  const throttle = new Throttle();

  const route = (pattern: string, callClass: CallClass, handle: (call: ScimCall) => unknown): void => {
    const serve = (call: ScimCall): unknown => {
      throttle.admit(call.realm, callClass);
      if (!call.isAdmin && (callClass !== "list" || !call.realm.roster)) throw adminsOnly(call.path);
      return handle(call);
    };
    kernel.workspaceRoute(pattern.replace(" ", ` ${IN_WORKSPACE}/`), (call) =>
      serve({ ...call, realm: new Realm(kernel, call.workspace), isAdmin: call.principal.isAdmin }),
    );
    kernel.accountRoute(pattern.replace(" ", ` ${IN_ACCOUNT}/`), (call) => {
      if (call.params.accountId !== kernel.accountId) throw refusal(403, "PERMISSION_DENIED", "Invalid account id.");
      return serve({ ...call, realm: new Realm(kernel), isAdmin: call.principal.isAdmin });
    });
  };

  for (const kind of Object.keys(SCIM_TYPES) as IdentityKind[]) {
    const { collection } = SCIM_TYPES[kind];
    route(`GET ${collection}`, "list", (call) => list(call, kind));
    route(`GET ${collection}/:id`, "get", (call) => projector(call)(identityInPath(call, kind)));
    route(`POST ${collection}`, "write", ({ realm, body, principal }) => {
      const identity = create(realm, kind, body, realm.identities.find(principal.kind, principal.name));
      noteCreated(realm, identity);
      return Reply.json(201, viewer(realm)(identity));
    });
    route(`PATCH ${collection}/:id`, "patch", (call) => {
      const identity = identityInPath(call, kind);
      patch(call.realm, identity, call.body);
      return call.realm.switches.scimPatchAnswersEmpty ? new Reply(204) : viewer(call.realm)(identity);
    });
    route(`PUT ${collection}/:id`, "write", (call) => replace(call.realm, identityInPath(call, kind), call.body));
    route(`DELETE ${collection}/:id`, "write", (call) => {
      call.realm.remove(identityInPath(call, kind));
      return new Reply(204);
    });
  }

  kernel.workspaceRoute(`GET ${IN_WORKSPACE}/Me`, (call) => {
    const realm = new Realm(kernel, call.workspace);
    throttle.admit(realm, "get");
    if (!mayReadSelf(call.principal)) throw refusal(403, "PERMISSION_DENIED", "The caller may not use this API.");
    const me = rosterOf(call.workspace).identityOf(call.principal);
    const shown = projector({ ...call, realm, isAdmin: true })(me);
    return Reply.json(200, { ...shown, userName: me.name }, { "x-databricks-org-id": call.workspace.id });
  });
}
