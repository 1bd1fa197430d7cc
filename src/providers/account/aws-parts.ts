import { get, merge } from "lodash";
import { awsCredentialsDefinition } from "../../resources/account/aws-credentials";
import { awsStorageDefinition } from "../../resources/account/aws-storage";
import { configurationHandler } from "./configuration";

export const awsCredentials = configurationHandler(awsCredentialsDefinition, {
  collection: (api) => api.credentials,
  cloud: () => "aws",
  toRequest: ({ role_arn, ...rest }) => merge({ aws_credentials: { sts_role: { role_arn } } }, rest),
  fromAnswer: (answer) => ({ ...answer, role_arn: get(answer, "aws_credentials.sts_role.role_arn") }),
});

export const awsStorage = configurationHandler(awsStorageDefinition, {
  collection: (api) => api.storage,
  cloud: () => "aws",
  toRequest: ({ bucket_name, ...rest }) => merge({ root_bucket_info: { bucket_name } }, rest),
  fromAnswer: (answer) => ({ ...answer, bucket_name: get(answer, "root_bucket_info.bucket_name") }),
});
