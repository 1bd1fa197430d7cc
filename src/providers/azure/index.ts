import { type ResourceType, resourceType } from "../lifecycle/provider";
import { accessConnector } from "./access-connector";
import { azureWorkspace } from "./workspace";

export const azure: readonly ResourceType[] = [resourceType(azureWorkspace), resourceType(accessConnector)];
