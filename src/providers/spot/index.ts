import { type ResourceType, resourceType } from "../lifecycle/provider";
import { elastigroup } from "./elastigroup";

export const spot: readonly ResourceType[] = [resourceType(elastigroup)];
