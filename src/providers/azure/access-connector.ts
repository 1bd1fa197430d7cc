import { omit } from "lodash";
import type { ArmResource, ArmResources } from "../../api/azure/resources";
import { compact, type JsonObject } from "../../diff";
import {
  type AccessConnectorDeclaration as Args,
  accessConnectorDefinition,
} from "../../resources/azure/access-connector";
import { ACCESS_CONNECTORS } from "../../resources/azure/fields";
import type { Handler, Live } from "../handler";
import { armListing } from "./listing";
import { needsRepair, provision, reprovision, settled, unprovision } from "./provisioning";
import { declaredId, idsTaken, importedId, inAzure, PLACEMENT, placementOf, unmodelledOf } from "./scope";

export const accessConnector: Handler<Args, ArmResources, ArmResource> = {
  definition: accessConnectorDefinition,
  scope: inAzure,
  idKey: (id) => id.toLowerCase(),
  incarnation: { stored: (outputs) => outputs.principalId, live: ({ identity }) => identity?.principalId },

  async read(step, id) {
    const connector = await settled(step, id);
    return connector && liveOf(connector);
  },

  find: ({ api, args }) => idsTaken(api, declaredId(args, ACCESS_CONNECTORS)),

  listing: armListing(ACCESS_CONNECTORS),

  completeId: (_step, given) => Promise.resolve(importedId(given, ACCESS_CONNECTORS)),

  async create(step) {
    const id = declaredId(step.args, ACCESS_CONNECTORS);
    return { id, ...liveOf(await provision(step, id, bodyOf(step.declared), { isWholeId: true })) };
  },

  async update(step) {
    const { api, id, live, edits, target } = step;
    if (!needsRepair(step, live.raw) && edits.length === 0) return {};
    const connector = await reprovision(step, id, () =>
      api.put(id, bodyOf(step.args.identity ? target : keepingOthersIdentities(target), live.raw)),
    );
    // A type that is no longer declared goes back to the default, as far as others' identities let it.
    const isDefault = /SystemAssigned/i.test(connector.identity?.type ?? "");
    const resets = edits.filter(
      ({ path, value }) => isDefault && path.join(".") === "identity.type" && value === undefined,
    );
    return { ...liveOf(connector), settled: resets };
  },

  delete: (step, id) => unprovision(step, id),
};

function liveOf(connector: ArmResource): Live<ArmResource> {
  const { type = "None", principalId, tenantId, userAssignedIdentities } = connector.identity ?? {};
  const value = {
    ...omit(connector.properties, "provisioningState", "referedBy"),
    ...placementOf(connector),
    identity: { type, userAssignedIdentities: Object.keys(userAssignedIdentities ?? {}) },
  };
  return { value: compact(value), raw: connector, outputs: { principalId, tenantId } };
}

/** The default type allows no user-assigned identities, so it is widened for those that others added. */
function keepingOthersIdentities(target: JsonObject): JsonObject {
  const { type, userAssignedIdentities = [] } = (target as Args).identity ?? {};
  return type === "SystemAssigned" && userAssignedIdentities.length > 0
    ? { ...target, identity: { type: "SystemAssigned,UserAssigned", userAssignedIdentities } }
    : target;
}

function bodyOf(target: JsonObject, current?: ArmResource): JsonObject {
  const { type = "SystemAssigned", userAssignedIdentities: ids = [] } = (target as Args).identity ?? {};
  const userAssignedIdentities = /UserAssigned/i.test(type) ? Object.fromEntries(ids.map((id) => [id, {}])) : undefined;
  return compact({
    ...unmodelledOf(current),
    location: target.location,
    tags: target.tags,
    identity: { ...(omit(current?.identity, "principalId", "tenantId") as JsonObject), type, userAssignedIdentities },
    properties: omit(target, [...PLACEMENT, "identity"]),
  });
}
