import { posix } from "node:path";
import { z } from "zod";
import type { CollectionName } from "../../src/api/access/scim-endpoint.js";
import { secretStoreOf } from "../../src/api/access/secrets.js";
import { tokensOf } from "../../src/api/access/tokens.js";
import { clustersOf, isClusterGone, isWrongState } from "../../src/api/compute/clusters.js";
import { policiesOf } from "../../src/api/compute/policies.js";
import { poolsOf } from "../../src/api/compute/pools.js";
import { objectsOf } from "../../src/api/files/objects.js";
import { Jobs } from "../../src/api/jobs/jobs.js";
import { allPages } from "../../src/api/pages.js";
import type { Wire, Workspace } from "./workspace.js";

export interface Listed {
  readonly id: string;
  readonly name: string | undefined;
  readonly details: Wire;
}

interface Kind {
  /** May give anyone's objects. */
  list(workspace: Workspace): Promise<Listed[]>;
  remove(workspace: Workspace, id: string): Promise<unknown>;
}

const by = (idField: string, nameField: string) => (details: Wire) => ({
  id: String(details[idField]),
  name: details[nameField] as string | undefined,
  details,
});

const principals = (collection: CollectionName, nameField: string): Kind => ({
  async list({ scim, prefix }) {
    const found = await scim.list(collection, z.looseObject({}), { filter: `${nameField} sw "${prefix}"` });
    return found.map(by("id", nameField));
  },
  remove: ({ scim }, id) => scim.delete(collection, id),
});

/** Every kind of object that a run makes, in an order in which they can be removed. All else is inside one of them. */
export const KINDS = {
  cluster: {
    list: async ({ http }) => (await clustersOf(http).cache.all()).map(by("cluster_id", "cluster_name")),
    remove: (workspace, id) =>
      workspace.until(
        "a state in which the cluster can be deleted",
        () =>
          clustersOf(workspace.http)
            .remove(id)
            .then(
              () => true,
              (error) => (isWrongState(error) ? false : isClusterGone(error) || Promise.reject(error)),
            ),
        20,
      ),
  },
  job: {
    list: (workspace) =>
      allPages("jobs", async (page_token) => {
        type Page = { jobs?: { job_id: number | string; settings?: { name?: string } }[]; next_page_token?: string };
        const { jobs = [], next_page_token } = await workspace.get<Page>("2.2/jobs/list", { limit: 100, page_token });
        const items = jobs.map((job) => ({ id: String(job.job_id), name: job.settings?.name, details: job }));
        return { items, next: next_page_token };
      }),
    remove: ({ http }, id) => new Jobs(http).remove(id),
  },
  pool: {
    list: async ({ http }) => (await poolsOf(http).cache.all()).map(by("instance_pool_id", "instance_pool_name")),
    remove: ({ http }, id) => poolsOf(http).remove(id),
  },
  policy: {
    list: async ({ http }) => (await policiesOf(http).cache.all()).map(by("policy_id", "name")),
    remove: ({ http }, id) => policiesOf(http).remove(id),
  },
  token: {
    list: async ({ http }) => (await tokensOf(http).cache.all()).map(by("token_id", "comment")),
    remove: ({ http }, id) => tokensOf(http).revoke(id),
  },
  scope: {
    list: async ({ http }) => (await secretStoreOf(http).scopes.all()).map(by("name", "name")),
    remove: ({ http }, id) => secretStoreOf(http).deleteScope(id),
  },
  /** What lies directly in the caller's home folder. */
  path: {
    async list(workspace) {
      const home = await workspace.home();
      const { objects = [] } = await workspace.get<{ objects?: Wire[] }>("2.0/workspace/list", { path: home });
      return objects.map((details) => {
        const name = posix.basename(String(details.path));
        return { id: `${home}/${name}`, name, details };
      });
    },
    remove: ({ http }, path) => objectsOf(http).remove(path, { recursive: true }),
  },
  group: principals("Groups", "displayName"),
  servicePrincipal: principals("ServicePrincipals", "displayName"),
  user: principals("Users", "userName"),
} satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

/** The objects whose names have the run's prefix. Nothing else is ever looked at, changed or removed. */
export async function owned(workspace: Workspace, kind: KindName): Promise<Listed[]> {
  return (await KINDS[kind].list(workspace)).filter(({ name }) => workspace.owns(name));
}

/** The run's one object of this kind. */
export function theOwned(workspace: Workspace, kind: KindName): Promise<Listed> {
  return workspace.until(`a ${kind} in the list`, async () => (await owned(workspace, kind))[0]);
}
