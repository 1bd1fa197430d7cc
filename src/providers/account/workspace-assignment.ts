import { isUnfederated } from "../../api/account/permission-assignments";
import type { Provisioning } from "../../api/account/provisioning";
import {
  highestOf,
  type WorkspaceAssignmentDeclaration,
  workspaceAssignmentDefinition,
} from "../../resources/account/workspace-assignment";
import type { Handler } from "../handler";
import { withAdvice } from "./creation";
import { accountScope } from "./scope";

export const workspaceAssignment: Handler<WorkspaceAssignmentDeclaration, Provisioning, string[]> = {
  definition: workspaceAssignmentDefinition,
  scope: accountScope,

  async read(step, id) {
    const [workspaceId, principalId] = partsOf(id);
    const permissions = await step.api.permissionAssignments.of(workspaceId, principalId, step);
    return permissions && { value: { workspaceId, principalId, permissions }, raw: permissions };
  },

  async create(step) {
    const { api, args } = step;
    const id = `${args.workspaceId}/${args.principalId}`;
    const found = await api.permissionAssignments.of(...partsOf(id), step).catch((error: unknown) => {
      if (!isUnfederated(error)) throw error;
      throw withAdvice(error, "The workspace needs a metastore first. Add a MetastoreAssignment, and depend on it.");
    });
    const wanted = highestOf(args.permissions ?? found);
    if (!found) step.making(id);
    if (!found || highestOf(found) !== wanted) await api.permissionAssignments.put(...partsOf(id), wanted);
    return { id };
  },

  async update({ api, id, edits, target }) {
    if (edits.length > 0) await api.permissionAssignments.put(...partsOf(id), highestOf(target.permissions));
    return {};
  },

  delete: ({ api }, id) => api.permissionAssignments.remove(...partsOf(id)),
};

function partsOf(id: string): [workspaceId: string, principalId: string] {
  const [, workspaceId, principalId] = /^(\d+)\/(\d+)$/.exec(id) ?? [];
  if (workspaceId && principalId) return [workspaceId, principalId];
  throw new Error(`"${id}" is not the id of an assignment. Write it as "{workspaceId}/{principalId}".`);
}
