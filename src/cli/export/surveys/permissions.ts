import { get } from "lodash";
import { handlerOf } from "../../../providers/registry";
import type { AccessControl } from "../../../resources/access/permissions-entries";
import { resourceArguments } from "../../../resources/core";
import { exported } from "../exported-type";
import { nounOf } from "../names";

/** Where the objects that say so name the one whom the service let manage them. */
const CREATOR_FIELDS = ["creator_user_name", "details.creator_user_name", "creator_name", "owner_user_name"];

export const permissions = exported({
  type: "Permissions",
  isShare: true,

  // Each type of object that has permissions has an argument of its own.
  candidates: (search) =>
    resourceArguments(handlerOf("Permissions").definition.references).flatMap(({ field, to }) =>
      search
        .covered(...Object.keys(to))
        .filter(({ isDeclared }) => isDeclared)
        .map(({ type, id, name, raw }) => ({
          id,
          name,
          label: `${name} ${nounOf(type).toLowerCase()}`,
          raw,
          given: { [field]: id, accessControls: [] },
        })),
    ),

  // A refresh makes a second call to prove that the object is still there. The handler hides the grants of the owner, the
  // admins and the caller.
  read: (step, { id }) => handlerOf("Permissions").read({ ...step, phase: "adopt" }, id),

  trim(chosen, _live, { raw }) {
    const creator: unknown = CREATOR_FIELDS.map((field): unknown => get(raw, field)).find(Boolean);
    const isOfCreator = ({ userName, servicePrincipalName, permissionLevel }: AccessControl): boolean =>
      permissionLevel === "CAN_MANAGE" && (userName ?? servicePrincipalName ?? "") === creator;
    const accessControls = (chosen.accessControls as AccessControl[]).filter((grant) => !isOfCreator(grant));
    return accessControls.length > 0 ? { ...chosen, accessControls } : undefined;
  },

  tidy: ({ accessControls, ...object }) => ({ ...object, accessControls }),
});
