import { xor } from "lodash";
import { type JsonObject, member, type Value } from "../../diff";
import { customerManagedKeyDefinition } from "../../resources/account/customer-managed-key";
import { configurationHandler } from "./configuration";

const keyOf = ({ awsKeyInfo, gcpKeyInfo }: JsonObject): Value =>
  member(awsKeyInfo, "keyArn") ?? member(gcpKeyInfo, "kmsKeyId");

export const customerManagedKey = configurationHandler(customerManagedKeyDefinition, {
  collection: (api) => api.keys,
  cloud: ({ awsKeyInfo, gcpKeyInfo }) => (awsKeyInfo ? "aws" : gcpKeyInfo ? "gcp" : undefined),
  matches: (declared, live) =>
    keyOf(declared) === keyOf(live) && xor(declared.useCases as string[], live.useCases as string[]).length === 0,
});
