import type { MetastoreAssignmentDetails } from "../../api/account/metastore-assignments";
import type { Provisioning } from "../../api/account/provisioning";
import { metastoreChanges } from "../../api/catalog/metastore-changes";
import { ServiceError } from "../../api/errors";
import {
  type MetastoreAssignmentDeclaration,
  metastoreAssignmentDefinition,
} from "../../resources/account/metastore-assignment";
import type { Handler, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { accountScope } from "./scope";

type AssignmentStep = Step<MetastoreAssignmentDeclaration, Provisioning>;

/** The workspace was detached for a move, and is still to be attached. */
const ATTACH = "attach";

export const metastoreAssignment: Handler<
  MetastoreAssignmentDeclaration,
  Provisioning,
  MetastoreAssignmentDetails | undefined
> = {
  definition: metastoreAssignmentDefinition,
  scope: accountScope,

  async read(step, workspaceId) {
    const found = await step.api.metastoreAssignments.of(workspaceId);
    if (!found && !isBetweenMetastores(step)) return undefined;
    const value = { workspaceId, metastoreId: found?.metastore_id, defaultCatalogName: found?.default_catalog_name };
    return { value, raw: found };
  },

  async create(step) {
    const { api, args } = step;
    const id = String(args.workspaceId);
    // Databricks attaches many new workspaces by itself.
    const found = await api.metastoreAssignments.of(id);
    const wanted = { metastore_id: args.metastoreId, default_catalog_name: args.defaultCatalogName };
    if (!found) step.making(id);
    if (!found) await attach(step, wanted);
    else if (!isSame(found.metastore_id, args.metastoreId)) throw attachedElsewhere(found);
    else if (!isSame(found.default_catalog_name, args.defaultCatalogName ?? found.default_catalog_name)) {
      await api.metastoreAssignments.send("PUT", id, wanted);
    }
    return { id };
  },

  async update(step) {
    const { api, id, edits, target, live } = step;
    const metastore_id = target.metastoreId as string;
    const isMoving = !isSame(live.raw?.metastore_id, metastore_id);
    if (isMoving && live.raw && step.phase === "adopt") throw attachedElsewhere(live.raw);
    // The old metastore's default catalog means nothing in the new one.
    if (isMoving) await attach(step, { metastore_id, default_catalog_name: step.args.defaultCatalogName });
    else if (edits.length > 0) {
      const default_catalog_name = target.defaultCatalogName as string | undefined;
      await api.metastoreAssignments.send("PUT", id, { metastore_id, default_catalog_name });
    }
    step.tasks.delete(ATTACH);
    return {};
  },

  async delete({ api, args, runtime }, workspaceId) {
    const found = await api.metastoreAssignments.of(workspaceId);
    if (!isSame(found?.metastore_id, args.metastoreId)) return;
    await api.metastoreAssignments.remove(workspaceId, args.metastoreId);
    metastoreChanges(runtime).assignments++;
  },
};

/** Whether a move may have broken off after the detachment. A deploy that was killed there has left no task. */
function isBetweenMetastores(step: AssignmentStep): boolean {
  const { phase, tasks, applied, args } = step;
  const isMoving = !isSame(applied?.metastoreId, args.metastoreId) || step.pendingIn("metastoreId").length > 0;
  return phase === "update" && (tasks.has(ATTACH) || isMoving);
}

/** Whether the service replaces an assignment or refuses a second is not documented. Only a refusal leads to a detachment. */
async function attach(step: AssignmentStep, wanted: MetastoreAssignmentDetails): Promise<void> {
  const assignments = step.api.metastoreAssignments;
  const workspaceId = String(step.args.workspaceId);
  try {
    await assignments.send("POST", workspaceId, wanted);
  } catch (error) {
    const isTaken = error instanceof ServiceError && (error.status === 409 || /already/i.test(error.message));
    const found = isTaken ? await assignments.of(workspaceId) : undefined;
    if (!found) throw error;
    if (isSame(found.metastore_id, wanted.metastore_id)) return;
    if (step.phase !== "update") throw attachedElsewhere(found);
    step.tasks.add(ATTACH);
    await assignments.remove(workspaceId, found.metastore_id);
    await assignments.send("POST", workspaceId, wanted).catch(async (refused: unknown) => {
      // What was refused may be the repeat of a call that was carried out.
      const now = await assignments.of(workspaceId).catch(() => undefined);
      if (isSame(now?.metastore_id, wanted.metastore_id)) return;
      await assignments.send("POST", workspaceId, found);
      throw refused;
    });
  } finally {
    const changes = metastoreChanges(step.runtime);
    changes.assignments++;
    changes.hasAttached = true;
  }
}

function attachedElsewhere({ metastore_id }: MetastoreAssignmentDetails): Refusal {
  return new Refusal(
    `found the workspace attached to another metastore (${metastore_id}), and left it there. ` +
      "To move it, deploy with that metastoreId first, and then change it.",
  );
}

function isSame(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}
