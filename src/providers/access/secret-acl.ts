import { type Caller, callerIfKnown, isAdmin } from "../../api/access/caller";
import { type Acl, type SecretStore, secretStoreOf } from "../../api/access/secrets";
import { digest } from "../../diff";
import { aclsOf, type SecretAclDeclaration, secretAclDefinition } from "../../resources/access/secret-acl";
import type { Handler, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";
import { unknownCaller } from "../unknown-caller";

type AclStep = Step<SecretAclDeclaration, SecretStore>;

const MANAGE = "MANAGE";

export const secretAcl: Handler<SecretAclDeclaration, SecretStore, Acl> = {
  definition: secretAclDefinition,
  scope: inWorkspace(secretStoreOf),
  timeoutMinutes: 5,

  async read(step) {
    const acl = await entryOf(step);
    if (!acl) return undefined;
    const permission =
      acl.permission !== step.args.permission && (await isKept(step, acl)) ? step.args.permission : acl.permission;
    return { value: { ...step.declared, permission }, raw: acl };
  },

  listing: {
    parents: ["scope"],
    isFull: true,
    async list(api, parent) {
      const scope = parent.scope as string;
      return (await api.acls(scope).all()).map((raw) => ({ id: idOf(scope, raw.principal), name: raw.principal, raw }));
    },
  },

  async create(step) {
    const { scope, principal, permission } = step.args;
    const id = idOf(scope, principal);
    const found = await entryOf(step);
    if (!found) step.making(id);
    if (found?.permission !== permission) await change(step, found, permission);
    return { id };
  },

  async update(step) {
    if (step.edits.length > 0) await change(step, step.live.raw, step.args.permission);
    return {};
  },

  async delete(step) {
    const acl = await entryOf(step);
    if (acl) await change(step, acl, undefined);
  },
};

/** A principal's name may be a secret, and an id is never encrypted. */
function idOf(scope: string, principal: string): string {
  return `${scope}/${digest(principal.toLowerCase())}`;
}

function entryOf(step: AclStep, principal = step.args.principal): Promise<Acl | undefined> {
  return step.api.acls(step.args.scope).read(principal.toLowerCase(), step);
}

/** Without its own `MANAGE`, the one who deploys might neither read the scope's ACLs nor delete it. */
async function isKept({ api }: AclStep, { principal, permission }: Acl): Promise<boolean> {
  return permission === MANAGE && (await callerIfKnown(api.http))?.userName.toLowerCase() === principal.toLowerCase();
}

/** The one who deploys, if it may manage the scope through this entry alone. It is not told of the groups above its own. */
async function dependentOn({ api, args }: AclStep, { principal, permission }: Acl): Promise<Caller | undefined> {
  if (permission !== MANAGE) return undefined;
  const caller = await callerIfKnown(api.http);
  if (!caller) throw new Refusal(unknownCaller(MANAGE));
  if (await isAdmin(api.http)) return undefined;
  const names = [caller.userName, "users", ...caller.groups].map((name) => name.toLowerCase());
  const hasAnother = (await api.acls(args.scope).all()).some(
    (acl) => acl.permission === MANAGE && acl.principal !== principal && names.includes(acl.principal.toLowerCase()),
  );
  return hasAnother ? undefined : caller;
}

/** The service loses ACL writes, above all parallel ones. So those of a scope go one at a time. */
function change(step: AclStep, from: Acl | undefined, to: string | undefined): Promise<void> {
  return step.runtime.inTurn([aclsOf(step.args.scope)], async () => {
    if (from && (await isKept(step, from))) {
      step.tell("stays at MANAGE, as it is how the one who deploys manages the scope.");
      return;
    }
    const caller = from && (await dependentOn(step, from));
    if (caller) {
      await write(step, caller.userName, MANAGE);
      step.tell("may have been how the one who deploys managed the scope, who now has MANAGE in their own name.");
    }
    await write(step, step.args.principal, to);
  });
}

function write(step: AclStep, principal: string, permission: string | undefined): Promise<void> {
  return step.wait<undefined>(async () => {
    await step.api.sendAcl(step.args.scope, principal, permission);
    return (await entryOf(step, principal))?.permission === permission
      ? { done: undefined }
      : { status: "repeating a write that the service lost" };
  });
}
