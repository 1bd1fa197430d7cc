import { type Claim, type ClaimsByType, whenKnown } from "../core";
import { plainPath } from "./path";

/** A path and those above it, so that no directory is deleted from around something that is declared. */
export function claimOnPath(args: { readonly path: string }): Claim {
  const steps = plainPath(args.path).split("/");
  const [own = "", ...above] = steps.map((_step, up) => steps.slice(0, steps.length - up).join("/"));
  return { parent: "workspace paths", items: [own], needs: above };
}

export const pathClaims: ClaimsByType = {
  Directory: (args: { path: string; deleteRecursive?: boolean }) => ({
    ...claimOnPath(args),
    isIrreversible: whenKnown(() => args.deleteRecursive === true) ?? true,
  }),
  Notebook: claimOnPath,
  WorkspaceFile: claimOnPath,
};
