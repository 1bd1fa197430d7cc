import { memoize } from "lodash";
import { type Caller, callerIfKnown, isAdmin } from "../../api/access/caller";
import { type Grant, type PermissionsApi, permissionsOf, type PermissionObject } from "../../api/access/permissions";
import { objectsOf, type WorkspaceObjects } from "../../api/files/objects";
import { perClient } from "../../api/per-client";
import type { JsonObject } from "../../diff";
import { type PermissionsDeclaration, permissionsDefinition } from "../../resources/access/permissions";
import { grantsOn } from "../../resources/access/permissions-claims";
import { currentKey, principalKey } from "../../resources/access/permissions-entries";
import { isAuthorization, targetOf } from "../../resources/access/permissions-objects";
import {
  awaitParent,
  entriesHandler,
  type EntriesType,
  type SharedParent,
  shareId,
} from "../factories/entries-handler";
import { objectAt, type ObjectType } from "../files/paths";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";
import { GrantList } from "./permissions-write";
import { byPrincipal, ProtectedGrants } from "./protected-grants";

interface Api {
  readonly host: string;
  readonly grants: PermissionsApi;
  readonly objects: WorkspaceObjects;
  caller(): Promise<Caller | undefined>;
  isAdmin(): Promise<boolean>;
  listOf(object: PermissionObject): GrantList;
}

type GrantStep = Step<PermissionsDeclaration, Api>;

interface GrantedObject extends SharedParent {
  readonly list: GrantList;
}

const BY_PATH: Partial<Record<string, ObjectType>> = { directories: "DIRECTORY", notebooks: "NOTEBOOK", files: "FILE" };

const apiOf = perClient((http): Api => {
  const grants = permissionsOf(http);
  return {
    host: http.origin,
    grants,
    objects: objectsOf(http),
    caller: () => callerIfKnown(http),
    isAdmin: () => isAdmin(http),
    listOf: memoize((object) => new GrantList(grants, object), idOf),
  };
});

const entries: EntriesType<PermissionsDeclaration, Api, GrantedObject, undefined> = {
  definition: permissionsDefinition,
  scope: inWorkspace(apiOf),

  // A path is looked up every time, since what is made again at a path has a new id.
  async parentOf({ api, args }) {
    const { type, name, isPath } = targetOf(args);
    const byPath = isPath ? BY_PATH[type] : undefined;
    const id = byPath ? (await objectAt(api.objects, name, byPath))?.object_id : name;
    if (id === undefined) return undefined;
    const list = api.listOf({ type, id });
    return { id: idOf(list.object), claimedAs: [grantsOn(type, id), grantsOn(type, name)], host: api.host, list };
  },

  async isReady({ api, args }, { list }) {
    if ((await api.grants.read(list.object)) && !(await api.grants.isRemnant(list.object))) return true;
    if (isAuthorization(args, "tokens")) await api.grants.introduceTokens();
    return false;
  },

  noParent(args) {
    const { type, name } = targetOf(args);
    return `has no object: ${name} is not among the workspace's ${type}. Check it, or deploy with --refresh if it was deleted.`;
  },

  ownedKeys: (step) => [
    ...step.args.accessControls.map(principalKey),
    ...step.pendingIn("accessControls").map(currentKey),
  ],

  async read(step, { list }) {
    const { api, args, applied } = step;
    const live = await api.grants.read(list.object);
    if (!live || (step.phase === "read" && (await api.grants.isRemnant(list.object)))) return undefined;
    const grants = (await protectedGrantsOf(step)).visible(
      live.direct,
      args.accessControls,
      applied?.accessControls ?? [],
    );
    return { value: { ...step.declared, accessControls: grants as unknown as JsonObject[] }, raw: undefined };
  },

  async update(step, { list }) {
    const wanted = byPrincipal((step.target.accessControls ?? []) as unknown as Grant[]);
    const changes = new Map(step.edits.map(({ path: [, key = ""] }) => [key, wanted.get(key)]));
    if (changes.size === 0 || (await list.change(step, await protectedGrantsOf(step), changes)))
      return { settled: step.edits };
    throw new Error("its object was deleted during the deploy. Deploy with --refresh.");
  },

  async remove(step, { list }, keys) {
    await list.change(step, await protectedGrantsOf(step), new Map(keys.map((key) => [key, undefined])));
  },
};

const shared = entriesHandler(entries);

export const permissions: typeof shared = {
  ...shared,
  async completeId(step, given) {
    const object = await awaitParent(entries, step);
    if (`${given}/`.startsWith(`${object.id}/`)) return shareId(object);
    throw new Refusal(
      `cannot adopt ${given}, as its arguments name ${object.id}. Remove the import option: grants need none.`,
    );
  },
};

function idOf({ type, id }: PermissionObject): string {
  return `/${type}/${id}`;
}

async function protectedGrantsOf({ api, args }: GrantStep): Promise<ProtectedGrants> {
  return new ProtectedGrants(targetOf(args), await api.caller(), () => api.isAdmin());
}
