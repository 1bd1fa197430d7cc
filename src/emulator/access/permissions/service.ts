import { treeOf } from "../../files/tree";
import type { Kernel } from "../../kernel/kernel";
import { findOne } from "../../kernel/lookup";
import type { Service } from "../../kernel/service";
import type { Workspace } from "../../kernel/workspace";
import type { Identity } from "../scim/identities";
import { rosterOf } from "../scim/roster";
import { type AccessControlList, aclsOf } from "./acls";
import { NODE_TYPES, stubObjectsOf } from "./objects";
import { addPermissionRoutes } from "./routes";
import { durations, switches } from "./settings";

export interface GrantsHandle {
  /** The direct levels, by user name, group name or application id. */
  readonly levels: Record<string, string>;
  grant(principal: string, level: string): void;
  revoke(principal: string): void;
  /** This many of the next writes report success, but change nothing. */
  loseWrites(count: number): void;
}

export interface PermissionHandles {
  /** By the type and the id in the API's path, as in `grantsOn("clusters", id)`. */
  grantsOn(type: string, id: string): GrantsHandle;
  /** The grants on the directory, notebook or file at a path. */
  grantsAt(path: string): GrantsHandle;
  /** Adds an object of a type that has no service here, such as `pipelines`. Returns a function that deletes it. */
  addSecurable(type: string, id: string): () => void;
}

function permissionHandles(workspace: Workspace): PermissionHandles {
  const handleOf = (list: AccessControlList): GrantsHandle => {
    const named = (name: string): Identity => findOne("principal", rosterOf(workspace).all(), name);
    return {
      get levels() {
        return Object.fromEntries([...list.direct()].map(([{ name }, level]) => [name, level]));
      },
      grant: (name, level) => list.put(new Map([...list.direct(), [named(name), level]]), 0),
      revoke: (name) => list.put(new Map([...list.direct()].filter(([identity]) => identity !== named(name))), 0),
      loseWrites: (count) => void (list.writesToLose = count),
    };
  };
  return {
    grantsOn: (type, id) => handleOf(aclsOf(workspace).get(type, id)),
    grantsAt(path) {
      const { body, id } = treeOf(workspace).get(path);
      return handleOf(aclsOf(workspace).get(NODE_TYPES[body.type], id));
    },
    addSecurable(type, id) {
      stubObjectsOf(workspace).set(`${type}/${id}`, { creator: workspace.kernel.someoneElse.name });
      return () => void stubObjectsOf(workspace).delete(`${type}/${id}`);
    },
  };
}

/** Grants on clusters, jobs, directories and the rest, and on token use. */
export const permissions = {
  switches,
  durations,
  start(kernel: Kernel) {
    addPermissionRoutes(kernel);
    return { workspaceHandles: permissionHandles };
  },
} satisfies Service;
