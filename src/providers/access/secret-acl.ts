import { callerOf } from "../../api/access/caller";
import { type Acl, type SecretStore, secretStoreOf } from "../../api/access/secrets";
import { digest } from "../../diff";
import { type SecretAclDeclaration, secretAclDefinition } from "../../resources/access/secret-acl";
import type { Handler, Step } from "../handler";
import { inWorkspace } from "../scopes";
import { heldByScope } from "./secret-scope";

type AclStep = Step<SecretAclDeclaration, SecretStore>;

const parentOf = (scope: string): string => `ACLs of secret scope ${scope.toLowerCase()}`;

export const secretAcl: Handler<SecretAclDeclaration, SecretStore, Acl> = {
  definition: secretAclDefinition,
  scope: inWorkspace(secretStoreOf),
  timeoutMinutes: 5,
  claims: ({ scope, principal }) => ({ parent: parentOf(scope), items: [principal.toLowerCase()] }),
  holder: heldByScope,

  async read(step) {
    const acl = await entryOf(step);
    return acl && { value: { ...step.declared, permission: acl.permission }, raw: acl };
  },

  async create(step) {
    const { scope, principal, permission } = step.args;
    // A principal's name may be a secret, and an id is never encrypted.
    const id = `${scope}/${digest(principal.toLowerCase())}`;
    const found = await entryOf(step);
    if (!found) step.making(id);
    if (found?.permission !== permission) await set(step, permission);
    return { id };
  },

  async update(step) {
    if (step.edits.length > 0) await set(step, step.args.permission);
    return {};
  },

  async delete(step) {
    const acl = await entryOf(step);
    if (!acl) return;
    const caller = acl.permission === "MANAGE" ? await callerOf(step.api.http) : undefined;
    if (caller?.userName.toLowerCase() !== acl.principal.toLowerCase()) await set(step, undefined);
    else step.tell("stays, as it is how the one who deploys manages the scope.");
  },
};

function entryOf(step: AclStep): Promise<Acl | undefined> {
  return step.api.acls(step.args.scope).read(step.args.principal.toLowerCase(), step);
}

/** The service loses ACL writes, above all parallel ones. So those of a scope go one at a time, each until it shows. */
function set(step: AclStep, permission: string | undefined): Promise<void> {
  const { scope, principal } = step.args;
  return step.runtime.inTurn([parentOf(scope)], () =>
    step.wait<undefined>(async () => {
      await step.api.sendAcl(scope, principal, permission);
      return (await entryOf(step))?.permission === permission
        ? { done: undefined }
        : { status: "repeating a write that the service lost" };
    }),
  );
}
