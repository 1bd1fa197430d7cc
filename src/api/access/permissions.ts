import { z } from "zod";
import { isClusterGone } from "../compute/clusters";
import { ServiceError } from "../errors";
import { type Call, type Http, path } from "../http";
import { perClient } from "../per-client";
import { isAdmin } from "./caller";
import { tokensOf } from "./tokens";

const READ_QUOTA = { name: "permissions read", calls: 100, perSeconds: 1 } as const;
const WRITE_QUOTA = { name: "permissions write", calls: 30, perSeconds: 1 } as const;

/** An object that has grants. Its type is spelt as in the API's paths, and may hold a slash. */
export interface PermissionObject {
  readonly type: string;
  readonly id: string;
}

export interface Grant {
  readonly userName?: string;
  readonly groupName?: string;
  readonly servicePrincipalName?: string;
  readonly permissionLevel: string;
}

export interface Grants {
  readonly direct: Grant[];
  /** From a directory above, or from the workspace. They can be neither changed nor sent back. */
  readonly inherited: Grant[];
}

const List = z.object({
  access_control_list: z
    .array(
      z.object({
        user_name: z.string().optional(),
        group_name: z.string().optional(),
        service_principal_name: z.string().optional(),
        all_permissions: z
          .array(z.object({ permission_level: z.string(), inherited: z.boolean().default(false) }))
          .default([]),
      }),
    )
    .default([]),
});

/** The calls that read an object itself, for the types whose grants do not tell whether it is still there. */
const READS: Readonly<Record<string, (id: string) => Pick<Call, "path" | "query">>> = {
  clusters: (id) => ({ path: "/api/2.1/clusters/get", query: { cluster_id: id } }),
  "cluster-policies": (id) => ({ path: "/api/2.0/policies/clusters/get", query: { policy_id: id } }),
  "instance-pools": (id) => ({ path: "/api/2.0/instance-pools/get", query: { instance_pool_id: id } }),
  jobs: (id) => ({ path: "/api/2.2/jobs/get", query: { job_id: id } }),
  pipelines: (id) => ({ path: path`/api/2.0/pipelines/${id}` }),
  "sql/warehouses": (id) => ({ path: path`/api/2.0/sql/warehouses/${id}` }),
};

/** The grants of these may still be read after the object is deleted. */
const LINGERING = ["jobs", "pipelines", "instance-pools"];

/** The grants on the objects of a workspace. */
export class PermissionsApi {
  constructor(private readonly http: Http) {}

  /** `undefined` if the object is gone. */
  async read(object: PermissionObject): Promise<Grants | undefined> {
    const retry = { when: ({ status }: ServiceError) => status === 504 };
    const call: Call = { method: "GET", path: pathOf(object), retry, quota: READ_QUOTA };
    const answer = await this.unlessGone(object, this.http.json(call, List));
    if (!answer) return undefined;
    const having = (isInherited: boolean): Grant[] =>
      answer.access_control_list.flatMap((entry) =>
        entry.all_permissions
          .filter(({ inherited }) => inherited === isInherited)
          .map(({ permission_level }) => ({
            userName: entry.user_name,
            groupName: entry.group_name,
            servicePrincipalName: entry.service_principal_name,
            permissionLevel: permission_level,
          })),
      );
    return { direct: having(false), inherited: having(true) };
  }

  /** Whether the object is gone, though its grants can be read. */
  async isRemnant(object: PermissionObject): Promise<boolean> {
    return LINGERING.includes(object.type) && (await this.isDeleted(object)) === true;
  }

  /** `PATCH` adds grants or raises them, and `PUT` replaces all direct ones. Says whether the object was there. */
  async write(method: "PATCH" | "PUT", object: PermissionObject, grants: readonly Grant[]): Promise<boolean> {
    const access_control_list = grants.map((grant) => ({
      user_name: grant.userName,
      group_name: grant.groupName,
      service_principal_name: grant.servicePrincipalName,
      permission_level: grant.permissionLevel,
    }));
    const sent = this.http.send({ method, path: pathOf(object), body: { access_control_list }, quota: WRITE_QUOTA });
    return (await this.unlessGone(object, sent)) !== undefined;
  }

  /** Token use cannot be granted until the workspace has had a token, so one is made and deleted. */
  async introduceTokens(): Promise<void> {
    const tokens = tokensOf(this.http);
    const comment = "Made so that token use can be granted, and deleted at once";
    await tokens.revoke((await tokens.create({ comment, lifetime_seconds: 600 })).token_info.token_id);
  }

  /** A deleted object is refused in many ways, some of which also mean that the caller may not manage a live one. */
  private async unlessGone<T>(object: PermissionObject, call: Promise<T>): Promise<T | undefined> {
    try {
      return await call;
    } catch (error) {
      if (!(error instanceof ServiceError) || error.isFromGateway || isUnknownPrincipal(error)) throw error;
      if (saysGone(error)) return undefined;
      if (error.status !== 403 || !/does not have .*permission/i.test(error.detail)) throw error;
      // Admins may manage all that exists.
      if ((await this.isDeleted(object)) ?? (await isAdmin(this.http))) return undefined;
      throw error;
    }
  }

  /** `undefined` if the object's own API does not tell. */
  private async isDeleted({ type, id }: PermissionObject): Promise<boolean | undefined> {
    const read = Object.hasOwn(READS, type) ? READS[type] : undefined;
    if (!read) return undefined;
    try {
      const { state } = await this.http.json({ method: "GET", ...read(id) }, z.looseObject({}));
      return state === "DELETED";
    } catch (error) {
      if (saysGone(error)) return true;
      if (error instanceof ServiceError && [403, 404].includes(error.status)) return undefined;
      throw error;
    }
  }
}

/** Its status is that of a missing object too. */
export function isUnknownPrincipal(error: unknown): boolean {
  return error instanceof ServiceError && /\bPrincipal\b.*does not exist/is.test(error.detail);
}

function saysGone(error: unknown): boolean {
  return (
    isClusterGone(error) ||
    (error instanceof ServiceError && error.status === 400 && error.detail.includes("does not exist"))
  );
}

function pathOf({ type, id }: PermissionObject): string {
  return `/api/2.0/permissions/${type}${path`/${id}`}`;
}

export const permissionsOf = perClient((http) => new PermissionsApi(http));
