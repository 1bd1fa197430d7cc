import get from "lodash/get";
import merge from "lodash/merge";
import { awsCredentialsDefinition } from "../../resources/account/aws-credentials";
import { awsStorageDefinition } from "../../resources/account/aws-storage";
import { configurationHandler } from "./configuration";

export const awsCredentials = configurationHandler({
  definition: awsCredentialsDefinition,
  collection: (api) => api.credentials,
  cloud: () => "aws",
  nest: ({ role_arn, ...rest }) => merge({ aws_credentials: { sts_role: { role_arn } } }, rest),
  flatten: (entry) => ({ ...entry, role_arn: get(entry, "aws_credentials.sts_role.role_arn") }),
});

export const awsStorage = configurationHandler({
  definition: awsStorageDefinition,
  collection: (api) => api.storage,
  cloud: () => "aws",
  nest: ({ bucket_name, ...rest }) => merge({ root_bucket_info: { bucket_name } }, rest),
  flatten: (entry) => ({ ...entry, bucket_name: get(entry, "root_bucket_info.bucket_name") }),
});
