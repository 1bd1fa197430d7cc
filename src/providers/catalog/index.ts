import { type ResourceType, resourceType } from "../lifecycle/provider";
import * as data from "./data-objects";

export const catalog: readonly ResourceType[] = [
  resourceType(data.catalog),
  resourceType(data.schema),
  resourceType(data.volume),
  resourceType(data.registeredModel),
];
