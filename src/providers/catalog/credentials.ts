import { get, isMatch } from "lodash";
import { locationsUsing } from "../../api/catalog/dependents";
import { KINDS } from "../../api/catalog/kinds";
import { WHILE_IAM_CATCHES_UP } from "../../api/catalog/validation";
import type { Value } from "../../diff";
import { serviceCredentialDefinition } from "../../resources/catalog/service-credential";
import { storageCredentialDefinition } from "../../resources/catalog/storage-credential";
import { type Definition, modelled } from "../../resources/core";
import { Refusal } from "../lifecycle/failure";
import { flagsOf, validationAdvice } from "./external-writes";
import { securableHandler } from "./securable";
import { securableListing } from "./securable-list";
import type { SecurableArgs, SecurableType } from "./securable-type";

function credentialType<Args extends SecurableArgs>(
  definition: Definition<Args>,
  purpose: "STORAGE" | "SERVICE",
): Omit<SecurableType<Args>, "kind"> {
  return {
    definition,
    retryWrite: WHILE_IAM_CATCHES_UP,
    toRequest: (fields, { args, declared, phase }, live) => ({
      // Only the route of service credentials takes both purposes.
      ...(!live && purpose === "SERVICE" && { purpose }),
      // A role cannot trust an external id that the service has yet to give out.
      ...(phase === "create" && "awsIamRole" in declared && { skipValidation: true }),
      // The service refuses an identity that holds its own additions, such as the external id.
      ...modelled(definition.schema, fields, declared),
      ...flagsOf(args, live !== undefined),
    }),
    toValue(value, _step, { purpose: actual, name }) {
      if (typeof actual !== "string" || actual === purpose) return value;
      throw new Refusal(
        `cannot manage ${name}, which is a ${actual.toLowerCase()} credential. Storage and service credentials share ` +
          `their names, so give this one another.`,
      );
    },
    outputsOf: (object) => ({
      externalId: get(object, "aws_iam_role.external_id") as Value,
      unityCatalogIamArn: get(object, "aws_iam_role.unity_catalog_iam_arn") as Value,
      serviceAccountEmail: get(object, "databricks_gcp_service_account.email") as Value,
    }),
    adviceOn: (error) =>
      validationAdvice(
        error,
        "Check that the identity exists, and that an AWS role trusts both Unity Catalog and itself.",
      ),
  };
}

export const storageCredential = securableHandler({
  ...credentialType(storageCredentialDefinition, "STORAGE"),
  kind: KINDS.storageCredential,
  dependents: { list: locationsUsing },
});

const serviceCredentialCalls = securableHandler({
  ...credentialType(serviceCredentialDefinition, "SERVICE"),
  kind: KINDS.credential,
  // No list shows what uses one, so only the service's own words can tell.
  dependents: {},
});

const ofEitherPurpose = securableListing(KINDS.credential);

export const serviceCredential: typeof serviceCredentialCalls = {
  ...serviceCredentialCalls,
  listing: {
    ...ofEitherPurpose,
    // The route lists storage credentials too.
    list: async (api, parent, hint) =>
      (await ofEitherPurpose.list(api, parent, hint)).filter(
        ({ raw, summary }) => !isMatch(raw ?? summary ?? {}, { purpose: "STORAGE" }),
      ),
  },
};
