import { type ResourceType, resourceType } from "../lifecycle/provider";
import { accessConnector } from "./azure-access-connector";
import { azureWorkspace } from "./azure-workspace";

export const azure: readonly ResourceType[] = [resourceType(azureWorkspace), resourceType(accessConnector)];
