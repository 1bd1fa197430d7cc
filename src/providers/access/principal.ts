import { pick } from "lodash";
import { callerIfKnown, callerOf } from "../../api/access/caller";
import { activating, isTaken, type Name, type Principal } from "../../api/access/principals";
import { type PrincipalKind, type Scim, scimOf } from "../../api/access/scim";
import type { PatchOperation } from "../../api/access/scim-endpoint";
import { LostAnswer } from "../../api/errors";
import { compact, type Edit } from "../../diff";
import { type Entitled, entitledBy, ENTITLEMENT_FIELDS, ENTITLEMENTS } from "../../resources/access/entitlement-fields";
import { partsOfId } from "../../resources/access/principal-fields";
import type { Definition } from "../../resources/core";
import { type CreateStep, type Handler, Stale, type Step, type UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspaceOrAccount } from "../scopes";
import { entitlementAttributes, entitlementChange } from "./entitlement-change";

const ATTRIBUTES = ["userName", "applicationId", "displayName", "externalId", "active"] as const;

/** The principal was deactivated when it was declared. */
const REACTIVATE = "reactivate";

interface Declaration extends Entitled {
  readonly account?: object;
  readonly active?: boolean;
  readonly disableAsUserDeletion?: boolean;
}

/** What tells users, service principals and groups apart. */
export interface Particulars<Args> {
  readonly definition: Definition<Args>;
  readonly kind: PrincipalKind;
  nameOf(args: Args): Name;
  /** The id to store. Default: the service's. */
  idOf?(principal: Principal, args: Args): string;
  outputsOf?(principal: Principal): { readonly [name: string]: string };
}

const scimIdOf = (id: string): string => partsOfId(id).scimId;

/** The API calls that users, service principals and groups share. */
export function principalHandler<Args extends Declaration>(
  particulars: Particulars<Args>,
): Handler<Args, Scim, Principal> {
  const { definition, kind } = particulars;
  const idOf = (principal: Principal, args: Args): string => particulars.idOf?.(principal, args) ?? principal.id;
  /** A display name may be that of any principal, so only the other names can bring one back. */
  const isRevivable = (args: Args): boolean => particulars.nameOf(args).attribute !== "displayName";
  const isOnlyDeactivated = (args: Args): boolean =>
    args.disableAsUserDeletion ?? (args.account !== undefined && isRevivable(args));
  /** What a removed resource leaves behind does not stand in the way of the next. */
  const isDormant = ({ active }: Principal, args: Args): boolean => !active && isOnlyDeactivated(args);

  /** An account does not say who is signed in, but the access token holds a user name or an application id. */
  async function isDeployer({ api, args }: Step<Args, Scim>, id: string, ask = callerIfKnown): Promise<boolean> {
    if (kind === "groups") return false;
    if (!api.accountCaller) return (await ask(api.http))?.id === scimIdOf(id);
    const name = isRevivable(args) ? particulars.nameOf(args).value : partsOfId(id).generated;
    return name ? api.accountCaller.hasName(name) : (await api.accountCaller.ids()).includes(scimIdOf(id));
  }

  async function make(step: CreateStep<Args, Scim>): Promise<string> {
    const { api, args, declared } = step;
    const entitlements = ENTITLEMENT_FIELDS.filter((field) => args[field]).map((field) => ({
      value: ENTITLEMENTS[field],
    }));
    const entity = { ...pick(declared, ATTRIBUTES), ...(entitlements.length > 0 && { entitlements }) };
    let attempts = 0;
    return step.once(async () => {
      attempts++;
      try {
        const made = await api[kind].create(particulars.nameOf(args), entity);
        if (kind !== "groups" && !made.active && args.active === undefined)
          step.warn("was already in the account, deactivated, and stays so. Set active: true to let it sign in.");
        return idOf(made, args);
      } catch (error) {
        if (!isTaken(error)) throw error;
        // After a lost answer, it is that call which took the name.
        throw attempts > 1 ? new LostAnswer(error) : new Stale(error.message);
      }
    });
  }

  async function revive(step: CreateStep<Args, Scim>): Promise<string | undefined> {
    const { api, args } = step;
    if (!isRevivable(args) || !isOnlyDeactivated(args)) return undefined;
    const dormant = (await api[kind].named(particulars.nameOf(args), { skipCache: false })).find(
      ({ active }) => !active,
    );
    if (dormant && args.active !== false) {
      step.tasks.add(REACTIVATE);
      step.warn("exists and is deactivated, so it is reactivated, with the roles, groups and grants that it had.");
    }
    return dormant && idOf(dormant, args);
  }

  return {
    definition,
    scope: inWorkspaceOrAccount(scimOf),
    idKey: scimIdOf,

    async read(step, id) {
      const needed = [
        ...ATTRIBUTES.filter((name) => step.concerns(name as keyof Args & string)),
        ...entitlementAttributes(step),
      ];
      const principal = await step.api[kind].cache.read(scimIdOf(id), step, needed);
      if (!principal) return undefined;
      const value = compact({ ...pick(principal, ATTRIBUTES), ...entitledBy(principal.entitlements) });
      return { value, raw: principal, outputs: particulars.outputsOf?.(principal) };
    },

    async find({ api, args }, options) {
      const namesakes = await api[kind].named(particulars.nameOf(args), options);
      return namesakes.filter((principal) => !isDormant(principal, args)).map((principal) => idOf(principal, args));
    },

    listing: {
      // A list may leave out entitlements and external ids.
      isFull: false,
      async list(api, _parent, hint) {
        const attribute = kind === "users" ? "userName" : "displayName";
        const prefix = hint?.name ?? hint?.prefix;
        const principals = await api[kind].list(prefix === undefined ? undefined : { attribute, value: prefix });
        return principals.map((summary) => ({ id: summary.id, name: summary[attribute] ?? "", summary }));
      },
    },

    async completeId({ api, args }, given) {
      const principal = particulars.idOf && (await api[kind].cache.fresh(scimIdOf(given)));
      return principal ? idOf(principal, args) : given;
    },

    async create(step) {
      const revived = await revive(step);
      const id = revived ?? (await make(step));
      step.api[kind].cache.expect(scimIdOf(id));
      // A create may ignore `active`, and it takes a principal that the account already has as it is.
      return { id, needsUpdate: true, wasThere: revived !== undefined };
    },

    async update(step) {
      const { api, args, id, edits, live, tasks } = step;
      if (edits.some(({ path, value }) => path[0] === "active" && value === false) && (await isDeployer(step, id))) {
        throw new Refusal(
          "is the one who deploys, so active: false would lock the deploy out. Remove it, or deploy as another admin.",
        );
      }
      const isReviving = tasks.has(REACTIVATE) && args.active === undefined && !live.raw.active;
      const operations = [
        ...edits.flatMap((edit) => operationsOf(edit, step)),
        ...(isReviving ? [activating(true)] : []),
      ];
      const entitling = entitlementChange(step);
      await api[kind].change(scimIdOf(id), operations, entitling);
      tasks.delete(REACTIVATE);
      const leftAsIs = edits.filter((edit) => edit.path[0] === "active" && operationsOf(edit, step).length === 0);
      return { settled: [...leftAsIs, ...entitling.left] };
    },

    async delete(step, id) {
      const { api, args } = step;
      if (await isDeployer(step, id, callerOf))
        step.warn("is the one who deploys, and stays, as the rest of the deploy needs that.");
      else if (isOnlyDeactivated(args)) await api[kind].deactivate(scimIdOf(id));
      else if (!(await api[kind].remove(scimIdOf(id))))
        step.warn(
          "is still in the workspace after its delete. A group of the account, or an identity provider, may keep it there. Remove it from that.",
        );
    },
  };
}

function operationsOf(
  { path: [path = ""], value }: Edit,
  { applied, target }: Pick<UpdateStep<Declaration, Scim, Principal>, "applied" | "target">,
): PatchOperation[] {
  if (path === "active") {
    // No longer declaring it undoes our own deactivation, and never someone else's.
    const isOurs = value !== undefined || applied?.active === false;
    return isOurs ? [activating(target.active === true)] : [];
  }
  if (path !== "displayName" && path !== "externalId") return [];
  return [typeof value === "string" ? { op: "replace", path, value } : { op: "remove", path }];
}
