import { extname } from "node:path";
import type * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { compact, inPlace, type JsonObject, UNKNOWN, writeOnly } from "../../diff";
import { type Advice, type Definition, type Inputs, strictlyOneOf, type Outputs } from "../core";
import { Uploaded, uploadedDefinition, uploadedSchema } from "./uploaded";

const schema = uploadedSchema.extend({
  /** `"PYTHON"`, `"SQL"`, `"SCALA"` or `"R"`. Default: what the extension of `source` says. A Jupyter notebook names its own. */
  language: strictlyOneOf("PYTHON", "SQL", "SCALA", "R").optional(),
  /** `"SOURCE"` or `"JUPYTER"`. Default: `"JUPYTER"` for a `source` that ends in `.ipynb`, and else `"SOURCE"`. */
  format: strictlyOneOf("SOURCE", "JUPYTER").optional(),
});

export type NotebookDeclaration = z.infer<typeof schema>;

/** By the extension of a source file, in lower case. */
export const LANGUAGES: Readonly<Record<string, string>> = {
  ".py": "PYTHON",
  ".sql": "SQL",
  ".scala": "SCALA",
  ".r": "R",
};

/** The format and the language, as given or as the name of the local file implies. */
function formOf({ source, format: given, language }: JsonObject): JsonObject {
  if (source === UNKNOWN) return { format: given ?? UNKNOWN, language: language ?? UNKNOWN };
  const extension = extname(typeof source === "string" ? source : "").toLowerCase();
  const format = given ?? (extension === ".ipynb" ? "JUPYTER" : "SOURCE");
  return { format, language: format === "JUPYTER" ? undefined : (language ?? LANGUAGES[extension]) };
}

/** An export marks its cells with comments of the old language, so the edited text cannot be sent back under a new one. */
const losesEdits: Advice<NotebookDeclaration> = ({ changes, ignores }) =>
  ignores("contentHash") &&
  changes.some(
    ({ path, kind, effect }) => path[0] === "language" && effect !== "none" && !["removed", "drifted"].includes(kind),
  )
    ? "is uploaded again, in spite of ignoreChanges, unless it already has the new language. Its edits in the workspace are " +
      "lost then. To keep them, change the language in the workspace first."
    : undefined;

export const notebookDefinition: Definition<NotebookDeclaration> = {
  ...uploadedDefinition,
  type: "Notebook",
  schema,
  rules: { ...uploadedDefinition.rules, language: inPlace(), format: inPlace({ as: writeOnly }) },
  expand: (args) => compact({ ...args, ...formOf(args) }),
  advice: [losesEdits],
  checks: [
    ...uploadedDefinition.checks,
    (args, report) => {
      const { format, language } = formOf({ source: args.source, format: args.format, language: args.language });
      if (/\.(dbc|html)$/i.test(args.source ?? "")) {
        report(
          "source",
          "is an archive or a web page. Export the notebook as source or as .ipynb, and give that file.",
        );
      } else if (format === "SOURCE" && language === undefined) {
        report(
          "language",
          'is required unless source ends in .py, .sql, .scala, .r or .ipynb. Add it, as in "PYTHON".',
        );
      }
    },
  ],
};

export interface NotebookArgs extends Inputs<NotebookDeclaration> {}

export interface Notebook extends Outputs<Pick<NotebookDeclaration, "language" | "format">> {}

/**
 * A notebook of up to 10 MiB, from source code or a Jupyter file. It is uploaded again when it changes, and keeps its
 * grants. An edit in the workspace shows as drift; line endings, a byte-order mark and the results of runs do not.
 *
 * @example
 * const ingest = new Notebook("ingest", { path: "/Shared/etl/ingest", source: "notebooks/ingest.py" });
 */
export class Notebook extends Uploaded {
  /** The notebook's page in the workspace. */
  readonly url: pulumi.Output<string>;

  constructor(name: string, args: NotebookArgs, opts?: pulumi.CustomResourceOptions) {
    super(notebookDefinition, name, args, opts);
    this.url = this.pageUnder("editor/notebooks");
  }
}
