import { computeOf } from "../../compute/compute";
import { type Node, treeOf } from "../../files/tree";
import { jobsOf } from "../../jobs/jobs";
import { perWorkspace, type Workspace } from "../../kernel/workspace";
import { pipelinesOf } from "../../pipelines/pipelines";
import { warehousesOf } from "../../warehouses/warehouses";
import { personalTokensOf } from "../tokens/personal-tokens";

/** What the permissions service knows of an object of another service. */
export interface Securable {
  /** Starts as its owner or manager. */
  readonly creator?: string;
  /** The ids of the directories that it inherits from, the nearest first. */
  readonly ancestorIds?: readonly string[];
  /** The admins have a grant of their own, which every `PUT` must repeat. */
  readonly hasAdminsGrant?: boolean;
  /** Its creator cannot lose it. */
  readonly isHome?: boolean;
  readonly isShared?: boolean;
}

export const NODE_TYPES = { DIRECTORY: "directories", NOTEBOOK: "notebooks", FILE: "files" } as const;

/** The objects that another service or a test has made known here, by `type/id`. */
export const stubObjectsOf = perWorkspace(() => new Map<string, Securable>());

export function findSecurable(workspace: Workspace, type: string, id: string): Securable | undefined {
  const { clusters, policies, pools } = computeOf(workspace);
  switch (type) {
    case "clusters":
      return clusters.all().find((cluster) => cluster.id === id);
    case "cluster-policies":
      return policies.find(id) && {};
    case "instance-pools":
      return pools.all().find((pool) => pool.id === id);
    case "jobs":
      return jobsOf(workspace).find(id);
    case "pipelines":
      return pipelinesOf(workspace).find(id) ?? stubObjectsOf(workspace).get(`${type}/${id}`);
    case "sql/warehouses":
      return warehousesOf(workspace).find(id) ?? stubObjectsOf(workspace).get(`${type}/${id}`);
    case "directories":
    case "notebooks":
    case "files":
      return inTree(workspace, type, id);
    case "authorization":
      if (id === "tokens") return personalTokensOf(workspace).hasHadToken ? { hasAdminsGrant: true } : undefined;
      return id === "passwords" ? {} : undefined;
    default:
      return type === "registered-models" && id === "root"
        ? { hasAdminsGrant: true }
        : stubObjectsOf(workspace).get(`${type}/${id}`);
  }
}

function inTree(workspace: Workspace, type: string, id: string): Securable | undefined {
  const tree = treeOf(workspace);
  const node = tree.byId(id);
  if (!node || NODE_TYPES[node.body.type] !== type) return undefined;
  const ancestorIdsOf = ({ parent }: Node): string[] => (parent ? [parent.id, ...ancestorIdsOf(parent)] : []);
  const isHome = tree.isHome(node);
  return {
    creator: isHome ? node.creator : undefined,
    ancestorIds: ancestorIdsOf(node),
    hasAdminsGrant: node === tree.root,
    isHome,
    isShared: node.path === "/Shared",
  };
}
