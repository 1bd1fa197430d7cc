import { groupDefinition } from "../../resources/access/group";
import { principalHandler } from "./principal";

const BUILT_IN = ["admins", "users"];

const ordinary = principalHandler({
  definition: groupDefinition,
  kind: "groups",
  nameOf: ({ displayName = "" }) => ({ attribute: "displayName", value: displayName }),
});

export const group: typeof ordinary = {
  ...ordinary,

  async delete(step, id) {
    const { account, displayName = "" } = step.args;
    if (account === undefined && BUILT_IN.includes(displayName)) step.tell("is built into the workspace, and stays.");
    else await ordinary.delete(step, id);
  },
};
