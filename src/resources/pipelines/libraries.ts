import { z } from "zod";
import { asSet, type Json, member, normalisedText, type RuleTable, stableText } from "../../diff";
import { libraryFields } from "../compute/library-spec";
import { eachKnown, extraField, oneChoiceOf, presenceIn, type Report, reportUnder, text } from "../core";
import { absolutePath, plainPath } from "../files/path";
import { eachRepeat } from "./distinct";
import type { EditRule } from "./edit";

export const pipelineLibrary = z.strictObject({
  /** A notebook of the pipeline's code. */
  notebook: z
    .strictObject({
      /** Its path in the workspace, or the `Notebook`. */
      path: absolutePath,
    })
    .optional(),
  /** A Python or SQL file of the pipeline's code. */
  file: z
    .strictObject({
      /** Its path in the workspace, or the `WorkspaceFile`. */
      path: absolutePath,
    })
    .optional(),
  /** Code by a pattern. A pipeline that has one takes no `notebook` and no `file`. */
  glob: z
    .strictObject({
      /** The path of a notebook or a file, or that of a folder followed by `/**`. */
      include: absolutePath,
    })
    .optional(),
  /** The URI of a JAR on DBFS. */
  jar: text.optional(),
  /** An artifact from Maven. */
  maven: libraryFields.maven,
  ...extraField,
});

export type PipelineLibrary = z.infer<typeof pipelineLibrary>;

const KINDS = ["notebook", "file", "glob", "jar", "maven"] as const;

/** The field by which each kind of library is known. */
const NAMED_BY = { notebook: "path", file: "path", glob: "include", maven: "coordinates" };

export function libraryKey(library: Json): string {
  for (const [kind, field] of Object.entries(NAMED_BY)) {
    const name = member(member(library, kind), field);
    if (typeof name === "string") return `${kind} ${kind === "maven" ? name : plainPath(name)}`;
  }
  const jar = member(library, "jar");
  return typeof jar === "string" ? `jar ${jar}` : stableText(library);
}

export function libraryRules(edit: EditRule): RuleTable {
  const path = edit({ as: normalisedText(plainPath) });
  return { "notebook.path": path, "file.path": path, "glob.include": path, "maven.exclusions": edit({ as: asSet }) };
}

/** Whether the list has both a glob and a notebook or a file, which the service refuses. */
export function mixesGlobs(libraries: readonly PipelineLibrary[]): boolean {
  const kinds = new Set(libraries.flatMap((library) => Object.keys(presenceIn(library))));
  return kinds.has("glob") && (kinds.has("notebook") || kinds.has("file"));
}

export function checkLibraries(libraries: readonly PipelineLibrary[] | undefined, report: Report): void {
  const known: PipelineLibrary[] = [];
  eachKnown(libraries, (library, index) => {
    oneChoiceOf(pipelineLibrary, presenceIn(library), KINDS, reportUnder(report, "libraries", index));
    known.push(library);
  });
  if (mixesGlobs(known)) {
    report("libraries", "has a glob beside a notebook or a file. Give each of those as { glob: { include: path } }.");
  }
  eachRepeat(libraries, libraryKey, (index) => report(["libraries", index], "repeats an earlier library. Remove it."));
}
