import type { JsonObject } from "../../../diff";
import { handlerOf } from "../../../providers/registry";
import type { AccessControl } from "../../../resources/access/permissions-entries";
import { resourceArguments } from "../../../resources/core";
import { exported } from "../exported-type";
import { nounOf } from "../names";

/** The types whose objects have permissions, each with its `objectType`. */
const OBJECT_TYPES: Readonly<Record<string, string>> = {
  InstancePool: "instance-pools",
  ClusterPolicy: "cluster-policies",
  Cluster: "clusters",
  SqlWarehouse: "sql/warehouses",
  Query: "sql/queries",
  Alert: "alertsv2",
  Dashboard: "dashboards",
  Pipeline: "pipelines",
  Job: "jobs",
};

export const permissions = exported({
  type: "Permissions",
  isShare: true,

  candidates: (search) =>
    search
      .covered(...Object.keys(OBJECT_TYPES))
      .filter(({ isDeclared }) => isDeclared)
      .map(({ type, id, name, raw, summary }) => ({
        id,
        name,
        label: `${name} ${nounOf(type).toLowerCase()}`,
        summary: (raw as object | undefined) ?? summary,
        given: { ...objectNamed(type, id), accessControls: [] },
      })),

  // A refresh makes a second call to prove that the object is still there. The handler hides the grants of the owner, the
  // admins and the caller.
  read: (step, { id }) => handlerOf("Permissions").read({ ...step, phase: "adopt" }, id),

  trim(chosen, _live, { summary = {} }) {
    const { creator_user_name, creator_name } = summary as JsonObject;
    const isOfCreator = ({ userName, servicePrincipalName, permissionLevel }: AccessControl): boolean =>
      permissionLevel === "CAN_MANAGE" && (userName ?? servicePrincipalName ?? "") === (creator_user_name ?? creator_name);
    const accessControls = (chosen.accessControls as AccessControl[]).filter((grant) => !isOfCreator(grant));
    return accessControls.length > 0 ? { ...chosen, accessControls } : undefined;
  },

  tidy: ({ accessControls, ...object }) => ({ ...object, accessControls }),
});

/** By the argument that is particular to its type, if there is one. */
function objectNamed(type: string, id: string): JsonObject {
  const field = resourceArguments(handlerOf("Permissions").definition.references).find(({ to }) => type in to)?.field;
  return field === undefined || field === "objectId" ? { objectType: OBJECT_TYPES[type], objectId: id } : { [field]: id };
}
