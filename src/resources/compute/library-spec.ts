import { toPairs } from "lodash";
import { z } from "zod";
import { asSet, digest, inPlace, isObject, type Json, type JsonObject, keyedBy, member, type Rule } from "../../diff";
import { eachKnown, exactlyOneOf, type Report, reportUnder, text } from "../core";

const repo = {
  /** The repository's URL. Default: the public one. */
  repo: text.optional(),
};

export const libraryFields = {
  /** The path of a JAR in the workspace, a volume or cloud storage. */
  jar: text.optional(),
  /** The path of a Python wheel. */
  whl: text.optional(),
  /** The path of a `requirements.txt`. */
  requirements: text.optional(),
  /** The path of a Python egg. Runtimes from 14.0 on do not take eggs. */
  egg: text.optional(),
  /** A package from PyPI. */
  pypi: z
    .strictObject({
      /** Its name, with a version if you like: `"numpy==2.1.0"`. */
      package: text,
      ...repo,
    })
    .optional(),
  /** An artifact from Maven. */
  maven: z
    .strictObject({
      /** `group:artifact:version`. */
      coordinates: text,
      ...repo,
      /** Dependencies to leave out, each as `group:artifact`. */
      exclusions: z.array(text).optional(),
    })
    .optional(),
  /** A package from CRAN. */
  cran: z
    .strictObject({
      /** Its name. */
      package: text,
      ...repo,
    })
    .optional(),
};

export const librarySpec = z.strictObject(libraryFields);

export type LibrarySpec = z.infer<typeof librarySpec>;

export const LIBRARY_KINDS = librarySpec.keyof().options;

/**
 * A library is its whole specification: `pypi:numpy==2.1.0`. A repository's URL may hold a password, so it counts by its
 * hash alone.
 */
export function libraryKey(library: Json): string {
  const keys = toPairs(library as JsonObject).map(([kind, value]) => {
    if (!isObject(value)) return `${kind}:${typeof value === "string" ? value : digest(value)}`;
    const name = (member(value, "package") ?? member(value, "coordinates") ?? "") as string;
    const exclusions = [member(value, "exclusions") ?? []].flat().sort();
    const source = member(value, "repo");
    return `${kind}:${name}${source || exclusions.length > 0 ? `#${digest([source ?? "", ...exclusions]).slice(0, 8)}` : ""}`;
  });
  return keys.sort().join();
}

/** The rules of a list of libraries, of which only the declared ones are owned. Two with one key never differ. */
export function librariesRules(reason?: string): Record<"libraries" | "libraries.maven.exclusions", Rule> {
  return {
    libraries: inPlace({ as: keyedBy(libraryKey), reason }),
    "libraries.maven.exclusions": inPlace({ as: asSet, reason }),
  };
}

export function checkLibraries(libraries: readonly LibrarySpec[] | undefined, report: Report): void {
  eachKnown(libraries, (library, index) =>
    exactlyOneOf(library, LIBRARY_KINDS, reportUnder(report, "libraries", index)),
  );
}
