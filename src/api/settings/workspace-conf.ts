import { attempt, difference } from "lodash";
import { z } from "zod";
import { ServiceError } from "../errors";
import type { Http } from "../http";
import { perClient } from "../per-client";

const PATH = "/api/2.0/workspace-conf";

const Values = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String).nullable());

/** A key that was never set is `null`, which does not tell its default. */
export type ConfValues = z.infer<typeof Values>;

/** The keys that the service refused as unknown. One such key fails a whole read or write. */
export function invalidKeysIn(error: unknown): string[] {
  const list = error instanceof ServiceError ? /Invalid keys: (\[.*\])/s.exec(error.detail)?.[1] : undefined;
  return z.array(z.string()).safeParse(attempt((): unknown => JSON.parse(list ?? "[]"))).data ?? [];
}

/** The configuration of one workspace: a flat map of text, with no list of its keys and no way to unset one. */
export class WorkspaceConfClient {
  constructor(private readonly http: Http) {}

  async read(keys: readonly string[]): Promise<ConfValues> {
    if (keys.length === 0) return {};
    const values = await this.http.json({ method: "GET", path: PATH, query: { keys: keys.join(",") } }, Values);
    return Object.fromEntries(keys.map((key) => [key, Object.hasOwn(values, key) ? (values[key] ?? null) : null]));
  }

  /** Leaves out the keys that the service does not know, as it withdraws keys that once worked. */
  async readKnown(keys: readonly string[]): Promise<ConfValues> {
    try {
      return await this.read(keys);
    } catch (error) {
      const rest = difference(keys, invalidKeysIn(error));
      if (rest.length === keys.length) throw error;
      return this.readKnown(rest);
    }
  }

  /** Changes only the keys that are given. */
  async write(values: Readonly<Record<string, string>>): Promise<void> {
    await this.http.send({ method: "PATCH", path: PATH, body: values });
  }
}

export const workspaceConfOf = perClient((http) => new WorkspaceConfClient(http));
