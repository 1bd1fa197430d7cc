import { omit } from "lodash";
import { ambientSubscription, armClient } from "../../api/azure/client";
import type { Auth } from "../../api/sign-in/address";
import { type ArmResource, ArmResources } from "../../api/azure/resources";
import type { JsonObject } from "../../diff";
import { ARM_ID_PARTS, armIdOf, type AzureDeclaration } from "../../resources/azure/fields";
import type { Scope } from "../handler";
import { Refusal } from "../lifecycle/failure";

/** Objects that Azure Resource Manager holds. An ARM id names its subscription, so a recorded one needs no confirming. */
export const inAzure: Scope<ArmResources> = {
  defaults: (_args, runtime) => ({ subscriptionId: ambientSubscription(runtime) }),
  connect: ({ auth }, runtime) => new ArmResources(armClient(runtime, auth as Auth | undefined)),
  place: ({ subscriptionId }) => (subscriptionId as string | undefined)?.toLowerCase(),
};

export function groupIdOf({ subscriptionId }: AzureDeclaration, group: string): string {
  if (subscriptionId === undefined) {
    throw new Error("No Azure subscription is given. Pass subscriptionId, or set ARM_SUBSCRIPTION_ID.");
  }
  return `/subscriptions/${subscriptionId}/resourceGroups/${group}`;
}

export function declaredId(args: AzureDeclaration, type: string): string {
  return `${groupIdOf(args, args.resourceGroupName)}/providers/${type}/${args.name ?? ""}`;
}

/** The id that the `import` option gives, once it is known to be of the right type. */
export function importedId(given: string, type: string): string {
  const fault = armIdOf(type).safeParse(given).error?.issues[0];
  if (fault) throw new Refusal(`cannot be imported: the import option ${fault.message}.`);
  return given.replace(/\/$/, "");
}

/** The id, if something has it. */
export async function idsTaken(api: ArmResources, id: string): Promise<string[]> {
  return (await api.get(id)) ? [id] : [];
}

/** The arguments that every ARM resource has, as this one has them. */
export function placementOf({ id, location, tags }: ArmResource): JsonObject {
  const [, , subscriptionId, , resourceGroupName, , , , name] = id.split("/");
  return { subscriptionId, resourceGroupName, name, location, tags };
}

/** What a resource holds beside its properties and that no argument covers. A PUT must send it back. */
export function unmodelledOf(resource: ArmResource | undefined): JsonObject {
  const readOnly = ["id", "name", "type", "etag", "systemData"];
  return omit(resource, [...readOnly, "location", "tags", "properties"]);
}

/** The arguments that a body does not hold among its `properties`. */
export const PLACEMENT = [...ARM_ID_PARTS, "location", "tags"];
