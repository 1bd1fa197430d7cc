import memoize from "lodash/memoize";
import { type Caller, callerIfKnown, isAdmin } from "../../api/access/caller";
import { type Grant, type PermissionsApi, permissionsOf, type Securable } from "../../api/access/permissions";
import { objectsOf, type WorkspaceObjects } from "../../api/files/objects";
import { perClient } from "../../api/per-client";
import type { PollResult } from "../../api/wait";
import type { JsonObject } from "../../diff";
import { type PermissionsDeclaration, permissionsDefinition } from "../../resources/access/permissions";
import { grantsOn } from "../../resources/access/permissions-claims";
import { currentKey, principalKey } from "../../resources/access/permissions-entries";
import { isAuthorization, targetOf } from "../../resources/access/permissions-objects";
import { objectAt, type ObjectType } from "../files/paths";
import type { Handler, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";
import { byPrincipal, type Changes, ProtectedGrants } from "./protected-grants";
import { GrantList } from "./permissions-write";
import { shareId } from "./share-id";

interface Api {
  readonly grants: PermissionsApi;
  readonly objects: WorkspaceObjects;
  caller(): Promise<Caller | undefined>;
  isAdmin(): Promise<boolean>;
  listOf(object: Securable): GrantList;
}

type GrantStep = Step<PermissionsDeclaration, Api>;

/** For how long a new object may be unknown to the service that keeps grants. */
const OBJECT_LAG_MS = 60_000;

const BY_PATH: Partial<Record<string, ObjectType>> = { directories: "DIRECTORY", notebooks: "NOTEBOOK", files: "FILE" };

const apiOf = perClient((http): Api => {
  const grants = permissionsOf(http);
  return {
    grants,
    objects: objectsOf(http),
    caller: () => callerIfKnown(http),
    isAdmin: () => isAdmin(http),
    listOf: memoize((object) => new GrantList(grants, object), idOf),
  };
});

export const permissions: Handler<PermissionsDeclaration, Api, GrantList> = {
  definition: permissionsDefinition,
  scope: inWorkspace(apiOf),

  async read(step) {
    const { api, args, applied } = step;
    const list = await listOf(step);
    const live = await list?.inTurn(() => api.grants.read(list.object));
    if (!list || !live || (step.phase === "read" && (await api.grants.isRemnant(list.object)))) return undefined;
    const grants = (await keepingOf(step)).visible(live.direct, args.accessControls, applied?.accessControls ?? []);
    return { value: { ...step.declared, accessControls: grants as unknown as JsonObject[] }, raw: list };
  },

  async completeId(step, given) {
    const id = idOf(await awaitObject(step));
    if (`${given}/`.startsWith(`${id}/`)) return shareId(id);
    throw new Refusal(
      `cannot adopt ${given}, as its arguments name ${id}. Remove the import option: grants need none.`,
    );
  },

  async create(step) {
    const object = await awaitObject(step);
    // A resource that this one takes over from may name the object by its id, where this one has its path.
    step.claim(parentOf(object), step.args.accessControls.map(principalKey));
    return { id: shareId(idOf(object)), needsUpdate: true };
  },

  async update(step) {
    const wanted = byPrincipal((step.target.accessControls ?? []) as unknown as Grant[]);
    const changes = new Map(step.edits.map(({ path: [, key = ""] }) => [key, wanted.get(key)]));
    if (changes.size === 0 || (await change(step, step.live.raw, changes))) return { settled: step.edits };
    throw new Error("its object was deleted during the deploy. Deploy with --refresh.");
  },

  async delete(step) {
    const list = await listOf(step);
    const keys = [...step.args.accessControls.map(principalKey), ...step.pendingIn("accessControls").map(currentKey)];
    const changes = new Map(keys.map((key) => [key, undefined]));
    if (list) await change(step, list, changes);
  },
};

function idOf({ type, id }: Securable): string {
  return `/${type}/${id}`;
}

function parentOf(object: Securable): string {
  return grantsOn(object.type, object.id);
}

/** A path is looked up every time, since what is made again at a path has a new id. */
async function listOf({ api, args }: GrantStep): Promise<GrantList | undefined> {
  const { type, name, isPath } = targetOf(args);
  const byPath = isPath ? BY_PATH[type] : undefined;
  const id = byPath ? (await objectAt(api.objects, name, byPath))?.object_id : name;
  return id === undefined ? undefined : api.listOf({ type, id });
}

async function keepingOf({ api, args }: GrantStep): Promise<ProtectedGrants> {
  return new ProtectedGrants(targetOf(args), await api.caller(), () => api.isAdmin());
}

async function awaitObject(step: GrantStep): Promise<Securable> {
  const { api, args, runtime } = step;
  const deadline = runtime.clock.now() + OBJECT_LAG_MS;
  const look = async (): Promise<PollResult<Securable>> => {
    const list = await listOf(step);
    if (list && (await api.grants.read(list.object)) && !(await api.grants.isRemnant(list.object)))
      return { done: list.object };
    if (isAuthorization(args, "tokens")) await api.grants.introduceTokens();
    if (runtime.clock.now() < deadline) return { status: "waiting for the object to be known" };
    const { type, name } = targetOf(args);
    throw new Refusal(
      `has no object: ${name} is not among the workspace's ${type}. Check it, or deploy with --refresh if it was deleted.`,
    );
  };
  return step.wait(look, { slowerBy: 5 });
}

async function change(step: GrantStep, list: GrantList, changes: Changes): Promise<boolean> {
  const keeping = await keepingOf(step);
  const { type, name } = targetOf(step.args);
  const parents = [list.object, { type, id: name }].map(parentOf);
  return list.inTurn(() => {
    // Another resource may have declared a principal while this one waited for its turn.
    const permitted = [...changes].filter(([key, to]) => to ?? !parents.some((parent) => step.isClaimed(parent, key)));
    return list.change(step, keeping, new Map(permitted));
  });
}
