import { workspaceFileDefinition } from "../../resources/files/workspace-file";
import { contentOf } from "./content";
import { uploaded } from "./uploaded";

export const workspaceFile = uploaded({
  definition: workspaceFileDefinition,
  type: "FILE",
  documentedMiB: 500,
  content: contentOf,
  // Any other format would unpack a zip, and make a notebook of a script that starts with a notebook's header.
  form: () => ({ format: "RAW" }),
});
