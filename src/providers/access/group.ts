import { adminChainOf } from "../../api/access/caller";
import type { Scim } from "../../api/access/scim";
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
    else if (await makesDeployerAdmin(step.api, id))
      step.warn("makes the one who deploys an admin, and stays. Another admin can delete it.");
    else await ordinary.delete(step, id);
  },
};

async function makesDeployerAdmin({ accountCaller, http }: Scim, id: string): Promise<boolean> {
  return accountCaller ? accountCaller.isAdminThrough(id) : (await adminChainOf(http)).includes(id);
}
