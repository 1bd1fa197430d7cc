import { type Claim, type ClaimsByType, whenKnown } from "../core";
import { directoriesOf, parseManifest } from "./folder/manifest";
import { plainPath } from "./path";

/** The parent in which everything that has a path is claimed. */
export const WORKSPACE_PATHS = "workspace paths";

/** A path and those above it, so that no directory is deleted from around something that is declared. */
export function claimOnPath(args: { readonly path: string }): Claim {
  const steps = plainPath(args.path).split("/");
  const [own = "", ...above] = steps.map((_step, up) => steps.slice(0, steps.length - up).join("/"));
  return { parent: WORKSPACE_PATHS, items: [own], needs: above };
}

/** A folder claims each of its files. They are known once `check` has read them, and so never from the program alone. */
function claimOnFolder(args: { readonly path: string; readonly manifest?: string }): Claim {
  const { parent, items: own, needs: above = [] } = claimOnPath(args);
  const targets = parseManifest(args.manifest).map(({ target }) => target);
  const root = plainPath(args.path);
  const inFolder = (name: string): string => `${root}/${name}`;
  return { parent, items: targets.map(inFolder), needs: [...directoriesOf(targets).map(inFolder), ...own, ...above] };
}

export const pathClaims: ClaimsByType = {
  Directory: (args: { path: string; deleteRecursive?: boolean }) => ({
    ...claimOnPath(args),
    isIrreversible: whenKnown(() => args.deleteRecursive === true) ?? true,
  }),
  Notebook: claimOnPath,
  WorkspaceFile: claimOnPath,
  WorkspaceFolder: claimOnFolder,
};
