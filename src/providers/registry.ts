import { access } from "./access";
import { account } from "./account";
import { permissions } from "./access/permissions";
import { compute } from "./compute";
import { files } from "./files";
import { jobs } from "./jobs";
import { type ResourceType, resourceType } from "./lifecycle/provider";
import { spot } from "./spot";
import { azure } from "./workspaces/azure";

// prettier-ignore
export const RESOURCE_TYPES: readonly ResourceType[] = [
  ...compute,
  ...access,
  ...account,
  ...azure,
  ...files,
  ...jobs,
  resourceType(permissions),
  ...spot,
];

export function resourceTypeOf(name: string): ResourceType {
  const found = RESOURCE_TYPES.find(({ type }) => type === name);
  if (found) return found;
  throw new Error(
    `The installed pulumi-plumbline has no resource ${name}. Upgrade it to the version that made this stack.`,
  );
}
