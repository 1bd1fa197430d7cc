// An assignment with a `workspaceId` is made through the account, and its id is "{workspaceId}/{principalId}". One without
// is made by the workspace itself, and its id is the principal's.
import { snakeCase } from "lodash";
import { callerOf, groupsOfCaller } from "../../api/access/caller";
import {
  type Assignment,
  isUnfederated,
  type NameField,
  ownAssignmentsOf,
  type PermissionAssignments,
} from "../../api/account/permission-assignments";
import type { Http } from "../../api/http";
import {
  highestOf,
  NAME_FIELDS,
  type WorkspaceAssignmentDeclaration as Args,
  workspaceAssignmentDefinition,
} from "../../resources/account/workspace-assignment";
import type { Handler, Scope, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { eitherScope, inWorkspace } from "../scopes";
import { withAdvice } from "./creation";
import { accountScope } from "./scope";

type AssignmentStep = Step<Args, PermissionAssignments>;

const throughWorkspace = inWorkspace(ownAssignmentsOf);
const throughAccount: Scope<PermissionAssignments> = {
  ...accountScope,
  connect: (args, runtime) =>
    accountScope.connect(args, runtime).permissionAssignments(`${args.workspaceId as string | number}`),
};

export const workspaceAssignment: Handler<Args, PermissionAssignments, Assignment> = {
  definition: workspaceAssignmentDefinition,
  scope: eitherScope(({ workspaceId }) => (workspaceId === undefined ? throughWorkspace : throughAccount)),

  async read(step, id) {
    const { workspaceId, principalId } = partsOf(step, id);
    if (workspaceId !== step.args.workspaceId?.toString())
      throw new Refusal(`declares another workspace than its id, "${id}", names. Make the two agree.`);
    const raw = (await step.api.roster(step)).get(principalId);
    const names = NAME_FIELDS.map((field) => [field, raw?.principal?.[wireName(field)]] as const);
    return (
      raw && { value: { workspaceId, principalId, ...Object.fromEntries(names), permissions: raw.permissions }, raw }
    );
  },

  async create(step) {
    const { api, args } = step;
    const roster = await api.roster(step).catch((error: unknown) => {
      if (!isUnfederated(error)) throw error;
      throw withAdvice(error, "The workspace needs a metastore first. Add a MetastoreAssignment, and depend on it.");
    });
    const field = NAME_FIELDS.find((name) => args[name] !== undefined);
    const name = (field && args[field]) ?? "";
    const found = field
      ? [...roster.values()].find(({ principal }) => principal?.[wireName(field)]?.toLowerCase() === name.toLowerCase())
      : roster.get(String(args.principalId));
    const principalId =
      found?.principal?.principal_id ?? (field ? await api.add(wireName(field), name) : String(args.principalId));
    const id = args.workspaceId === undefined ? principalId : `${args.workspaceId}/${principalId}`;

    if (!found) step.making(id);
    // A principal that was added by name is a user by now.
    const held = found ? highestOf(found.permissions) : field && "USER";
    const wanted = highestOf(args.permissions ?? found?.permissions);
    if (held !== wanted) await assign(step, principalId, wanted);
    return { id };
  },

  async update(step) {
    if (step.edits.length > 0)
      await assign(step, partsOf(step, step.id).principalId, highestOf(step.target.permissions));
    return {};
  },

  async delete(step, id) {
    const { principalId } = partsOf(step, id);
    if (await makesDeployerAdmin(step, principalId))
      step.warn("stays in the workspace, as it is what makes the deploying identity an admin there.");
    else if (await letsDeployerIn(step, principalId))
      step.warn("stays in the workspace, as it is what lets the deploying identity in.");
    else await step.api.remove(principalId);
  },
};

const wireName = (field: (typeof NAME_FIELDS)[number]): NameField => snakeCase(field) as NameField;

async function assign(step: AssignmentStep, principalId: string, permission: "USER" | "ADMIN"): Promise<void> {
  if (permission === "USER" && (await makesDeployerAdmin(step, principalId))) {
    throw new Refusal(
      `would take the deploying identity's own admin rights. Keep permissions: ["ADMIN"], or deploy as another admin.`,
    );
  }
  await step.api.put(principalId, permission);
}

/** An account admin can always let itself back in. A workspace admin cannot. */
async function makesDeployerAdmin(step: AssignmentStep, principalId: string): Promise<boolean> {
  if (step.args.workspaceId !== undefined) return false;
  const roster = await step.api.roster(step);
  const isAdmin = (id: string): boolean => highestOf(roster.get(id)?.permissions) === "ADMIN";
  if (!isAdmin(principalId)) return false;
  const caller = await callerOf(step.api.http);
  // The caller's own assignment is never given up, so beside it no group is needed.
  if (isAdmin(caller.id)) return caller.id === principalId;
  return (await groupsOfCaller(step.api.http)).some(({ id }) => id === principalId);
}

/** An admin by way of a group of the workspace's own has only plain assignments, and needs them to get in at all. */
async function letsDeployerIn(step: AssignmentStep, principalId: string): Promise<boolean> {
  if (step.args.workspaceId !== undefined) return false;
  const roster = await step.api.roster(step);
  if (!roster.has(principalId)) return false;
  let isAWayIn = false;
  for await (const id of identitiesOfCaller(step.api.http)) {
    // An assignment that makes it an admin stays, and is enough.
    if (highestOf(roster.get(id)?.permissions) === "ADMIN") return false;
    isAWayIn ||= id === principalId;
  }
  return isAWayIn;
}

async function* identitiesOfCaller(http: Http): AsyncGenerator<string> {
  yield (await callerOf(http)).id;
  for (const { id } of await groupsOfCaller(http)) yield id;
}

function partsOf({ args }: AssignmentStep, id: string): { workspaceId?: string; principalId: string } {
  const [, workspaceId, principalId] = /^(?:(\d+)\/)?(\d+)$/.exec(id) ?? [];
  if (principalId && (workspaceId === undefined) === (args.workspaceId === undefined))
    return { workspaceId, principalId };
  const form = args.workspaceId === undefined ? "{principalId}" : "{workspaceId}/{principalId}";
  throw new Error(`"${id}" is not the id of an assignment. Write it as "${form}".`);
}
