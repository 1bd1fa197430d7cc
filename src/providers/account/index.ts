import { type ResourceType, resourceType } from "../lifecycle/provider";
import { awsCredentials, awsStorage } from "./aws-parts";
import { customerManagedKey } from "./customer-managed-key";
import { metastoreAssignment } from "./metastore-assignment";
import { awsNetwork, gcpNetwork } from "./network";
import { privateAccessSettings } from "./private-access-settings";
import { vpcEndpoint } from "./vpc-endpoint";
import { awsWorkspace, gcpWorkspace } from "./workspace";
import { workspaceAssignment } from "./workspace-assignment";

export const account: readonly ResourceType[] = [
  resourceType(awsCredentials),
  resourceType(awsStorage),
  resourceType(awsNetwork),
  resourceType(awsWorkspace),
  resourceType(gcpNetwork),
  resourceType(gcpWorkspace),
  resourceType(customerManagedKey),
  resourceType(privateAccessSettings),
  resourceType(vpcEndpoint),
  resourceType(metastoreAssignment),
  resourceType(workspaceAssignment),
];
