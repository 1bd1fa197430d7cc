import { notebookDefinition } from "../../resources/files/notebook";
import { contentOf } from "./content";
import { essenceOf, notebookText } from "./notebook-text";
import { uploaded } from "./uploaded";

export const notebook = uploaded({
  definition: notebookDefinition,
  type: "NOTEBOOK",
  documentedMiB: 10,

  async content(args) {
    const field = args.source === undefined ? "content" : "source";
    return new Blob([await notebookText(await contentOf(args), args.format, field)]);
  },

  form: ({ format = "SOURCE", language }) => ({ format, language }),
  essence: (content, { format }) => essenceOf(content, format),
});
