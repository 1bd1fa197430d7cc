import _ from "lodash";
import { identitiesOf, type Identity, type IdentityKind } from "../access/scim/identities";
import type { Kernel } from "../kernel/kernel";
import { invalidParameter, refusal } from "../kernel/reply";
import { switches } from "./settings";

/** The roles that can be granted on each kind of object. */
const ROLES: Readonly<Record<string, readonly string[]>> = {
  account: [
    ...["marketplace.admin", "billing.admin", "tagPolicy.creator", "tagPolicy.manager", "tagPolicy.assigner"],
    ...["group.manager", "servicePrincipal.manager", "servicePrincipal.user"],
  ],
  groups: ["group.manager", "group.assumer"],
  servicePrincipals: ["servicePrincipal.manager", "servicePrincipal.user"],
  budgetPolicies: ["budgetPolicy.manager", "budgetPolicy.user"],
  tagPolicies: ["tagPolicy.manager", "tagPolicy.assigner"],
};

const PREFIXES: Readonly<Record<IdentityKind, string>> = {
  user: "users/",
  group: "groups/",
  servicePrincipal: "servicePrincipals/",
};

/** A grant follows its principal through a rename, and goes when that is deleted. */
interface Grant {
  readonly role: string;
  readonly holder: Identity;
}

export interface GrantRule {
  role: string;
  principals: string[];
}

export interface Version {
  readonly number: number;
  readonly grants: readonly Grant[];
}

/** The rules of one object. */
export class RuleSet {
  current: Version;
  /** What a lagging read shows, and until when. */
  stale: { readonly version: Version; readonly until: number } | undefined;

  constructor(
    private readonly kernel: Kernel,
    private readonly kind: string,
    creator?: Identity,
  ) {
    const isManaged = creator && !kernel.switches(switches).ruleSetsStartEmpty;
    const role = `roles/${kind.slice(0, -1)}.manager`;
    this.current = { number: 0, grants: isManaged ? [{ role, holder: creator }] : [] };
  }

  /** Rules and principals are sets, which come back in an order of the service's own. */
  rules({ grants }: Version = this.current): GrantRule[] {
    const standing = grants.filter(({ holder }) => identitiesOf(this.kernel).get(holder.id));
    return _.sortBy(Object.entries(_.groupBy(standing, "role")), 0).map(([role, same]) => ({
      role,
      principals: _.uniq(same.map(({ holder }) => PREFIXES[holder.kind] + holder.name)).sort(),
    }));
  }

  replace(rules: readonly GrantRule[]): void {
    const grants = rules.flatMap(({ role, principals }) => {
      if (!ROLES[this.kind]?.some((name) => role === `roles/${name}`))
        throw invalidParameter(`The role ${role} cannot be granted on this resource.`);
      return principals.map((principal) => ({ role, holder: this.#named(principal) }));
    });
    this.current = { number: this.current.number + 1, grants };
  }

  isManagedBy(identity: Identity): boolean {
    const ways = identitiesOf(this.kernel).withGroups(identity);
    return this.current.grants.some(({ role, holder }) => role.endsWith(".manager") && ways.includes(holder));
  }

  #named(principal: string): Identity {
    const kind = _.findKey(PREFIXES, (prefix) => principal.startsWith(prefix)) as IdentityKind | undefined;
    const identity = kind && identitiesOf(this.kernel).find(kind, principal.slice(PREFIXES[kind].length));
    if (identity) return identity;
    throw refusal(400, "BAD_REQUEST", `Principal ${principal} not found.`);
  }
}

const ofIdentities = new WeakMap<Identity, RuleSet>();
const ofOthers = new WeakMap<Kernel, Map<string, RuleSet>>();

export function ruleSetOf(kernel: Kernel, identity: Identity): RuleSet {
  const ruleSet = ofIdentities.get(identity) ?? new RuleSet(kernel, `${identity.kind}s`, identity.creator);
  ofIdentities.set(identity, ruleSet);
  return ruleSet;
}

/** The emulator has no budget or tag policies, so their ids are taken on trust. */
export function ruleSetNamed(kernel: Kernel, name: string): RuleSet {
  const [, accountId, kind = "account", id = ""] =
    /^accounts\/([^/]+)\/(?:(\w+)\/([^/]+)\/)?ruleSets\/default$/.exec(name) ?? [];
  if (accountId !== kernel.accountId || !Object.hasOwn(ROLES, kind))
    throw invalidParameter(`Invalid rule set name: ${name}`);
  if (kind === "groups" || kind === "servicePrincipals") {
    const identities = identitiesOf(kernel);
    const identity = kind === "groups" ? identities.get(id) : identities.find("servicePrincipal", id);
    if (identity && `${identity.kind}s` === kind && identity.localTo === undefined) return ruleSetOf(kernel, identity);
    throw refusal(404, "NOT_FOUND", `The resource ${kind}/${id} does not exist.`);
  }
  const others = ofOthers.get(kernel) ?? new Map<string, RuleSet>();
  const ruleSet = others.get(name) ?? new RuleSet(kernel, kind);
  ofOthers.set(kernel, others.set(name, ruleSet));
  return ruleSet;
}
