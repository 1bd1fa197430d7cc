import { z } from "zod";
import { type Http, path, type Query } from "../http";
import { allPages } from "../pages";
import { KINDS, type SecurableKind, UNITY_CATALOG } from "./kinds";
import type { UnityCatalog } from "./unity-catalog";

/** The schema that describes a catalog. It is in every one, and cannot be deleted. */
const INFORMATION_SCHEMA = "information_schema";

/** What a catalog or a schema holds, as far as the caller may see, such as `table orders`. */
export async function childrenOf(api: UnityCatalog, kind: SecurableKind, fullName: string): Promise<string[]> {
  const kinds = Object.values<SecurableKind>(KINDS).filter(({ parent }) => parent === kind);
  const lists = await Promise.all(
    kinds.map(async (child) => {
      const objects = await api.children(child, fullName).list();
      return objects.filter(({ name }) => name !== INFORMATION_SCHEMA).map(({ name }) => `${child.noun} ${name}`);
    }),
  );
  return lists.flat();
}

/** Some of the files and directories at the top of a volume. There are none only if it is empty. */
export function filesOf(http: Http, fullName: string): Promise<string[]> {
  const [catalog = "", schema = "", volume = ""] = fullName.split(".");
  const at = path`/api/2.0/fs/directories/Volumes/${catalog}/${schema}/${volume}`;
  const entry = z.object({ path: z.string() }).transform((file) => file.path);
  return firstEntries(http, at, {}, "contents", entry);
}

/** Some of a model's versions. There are none only if it has none. */
export function versionsOf(http: Http, fullName: string): Promise<string[]> {
  const entry = z.object({ version: z.number() }).transform(({ version }) => `version ${version}`);
  const at = UNITY_CATALOG + path`/models/${fullName}/versions`;
  return firstEntries(http, at, { max_results: 0 }, "model_versions", entry);
}

/** The first page of a list that is not empty. A page can be empty and still have a next one. */
function firstEntries(
  http: Http,
  at: string,
  query: Query,
  field: string,
  entry: z.ZodType<string>,
): Promise<string[]> {
  const page = z.object({ [field]: z.array(entry).nullish() }).and(z.object({ next_page_token: z.string().nullish() }));
  return allPages(field.replaceAll("_", " "), async (page_token) => {
    const answer = await http.json({ method: "GET", path: at, query: { ...query, page_token } }, page);
    const items = answer[field] ?? [];
    return { items, next: items.length === 0 ? (answer.next_page_token ?? undefined) : undefined };
  });
}
