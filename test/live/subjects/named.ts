import type { SecurableKind } from "../../../src/api/catalog/kinds.js";
import { securables, UC } from "../securables.js";
import type { Staged } from "../subject.js";
import type { Workspace } from "../workspace.js";

/**
 * What the subjects that go by name share. None changes its owner, as the run could then lose the right to remove it.
 * The names have capitals, which the service does not keep.
 */
export function named(workspace: Workspace, kind: SecurableKind, parent = "") {
  const name = workspace.name("Subject");
  const fullName = [parent, name.toLowerCase()].filter(Boolean).join(".");
  const path = `${UC}/${kind.path}/${fullName}`;
  const writes = [`PATCH /api/${path}`];
  return {
    name,
    path,
    writes,
    renamed: { args: { name: workspace.name("Renamed") }, writes, live: { name: workspace.name("renamed") } },
    commented: { args: { comment: "new" }, writes, live: { comment: "new" } },
    terms: {
      importedAs: fullName,
      objects: () => securables(workspace, kind, parent),
    } satisfies Partial<Staged>,
  };
}

/** For the types whose comment can be changed. */
export const COMMENT = {
  removable: { args: { comment: "old" }, live: { comment: "old" } },
  zeros: { args: { comment: "" }, sent: { comment: "" }, from: { comment: "old" } },
} satisfies Partial<Staged>;
