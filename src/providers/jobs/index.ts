import { type ResourceType, resourceType } from "../lifecycle/provider";
import { job } from "./job";

export const jobs: readonly ResourceType[] = [resourceType(job)];
