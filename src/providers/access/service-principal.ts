import { servicePrincipalDefinition } from "../../resources/access/service-principal";
import { principalHandler } from "./principal";

export const servicePrincipal = principalHandler({
  definition: servicePrincipalDefinition,
  kind: "servicePrincipals",
  nameOf: ({ applicationId, displayName = "" }) =>
    applicationId === undefined
      ? { attribute: "displayName", value: displayName }
      : { attribute: "applicationId", value: applicationId },
  // A declared application id may be marked secret, and an id is never encrypted.
  idOf: ({ id, applicationId = "" }, args) => (args.applicationId === undefined ? `${id}/${applicationId}` : id),
  outputsOf: ({ applicationId = "" }) => ({ clientId: applicationId }),
});
