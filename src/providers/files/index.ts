import { type ResourceType, resourceType } from "../lifecycle/provider";
import { directory } from "./directory";
import { notebook } from "./notebook";
import { workspaceFile } from "./workspace-file";

export const files: readonly ResourceType[] = [
  resourceType(directory),
  resourceType(notebook),
  resourceType(workspaceFile),
];
