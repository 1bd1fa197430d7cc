import type { Path } from "../diff";
import type { Claim } from "../resources/core";
import type { Step } from "./handler";

/**
 * Warns if a step changes what another resource of the program declares. That one's state shows nothing of it, so without a
 * refresh a stricter setting would be lost in silence.
 */
export function warnIfDeclaredTwice<Args, Api>(
  step: Step<Args, Api>,
  { parent, at = [] }: Pick<Claim, "parent" | "at">,
  written: readonly { readonly path: Path }[],
): void {
  const shared = written
    .map(({ path }) => ({ path: path.slice(0, at.length + 1), item: path[at.length] ?? "" }))
    .filter(({ item }) => step.claimedByOthers(parent, item, { inProgram: true }).includes(item));
  if (shared.length === 0) return;
  step.warn(
    `changes ${step.fields(shared)}, which another resource declares too, so each may undo the other. Declare it once.`,
  );
}
