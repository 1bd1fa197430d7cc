import { workspaceFileDefinition } from "../../resources/files/workspace-file";
import { contentOf } from "./content";
import { uploaded } from "./uploaded";

const MAX_MIB = 500;

export const workspaceFile = uploaded({
  definition: workspaceFileDefinition,
  type: "FILE",
  content: (args) => contentOf(args, MAX_MIB),
  // Any other format would unpack a zip, and make a notebook of a script that starts with a notebook's header.
  form: () => ({ format: "RAW" }),
  essence: (content) => Promise.resolve(content),
});
