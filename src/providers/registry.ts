import { access } from "./access";
import { account } from "./account";
import { compute } from "./compute";
import { files } from "./files";
import { jobs } from "./jobs";
import type { ResourceType } from "./lifecycle/provider";
import { spot } from "./spot";
import { azure } from "./workspaces/azure";

export const RESOURCE_TYPES: readonly ResourceType[] = [access, account, azure, compute, files, jobs, spot].flat();

export function resourceTypeOf(name: string): ResourceType {
  const found = RESOURCE_TYPES.find(({ type }) => type === name);
  if (found) return found;
  throw new Error(
    `The installed pulumi-plumbline has no resource ${name}. Upgrade it to the version that made this stack.`,
  );
}
