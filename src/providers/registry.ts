import type { ResourceType } from "./lifecycle/provider";

const types: readonly ResourceType[] = [];

export function resourceTypeOf(name: string): ResourceType {
  const found = types.find(({ type }) => type === name);
  if (found) return found;
  throw new Error(
    `The installed pulumi-plumbline has no resource ${name}. Upgrade it to the version that made this stack.`,
  );
}
