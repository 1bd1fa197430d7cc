import { z } from "zod";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { type Call, type Http, path } from "../http";
import { perClient } from "../per-client";
import { RestCollection } from "../rest-collection";
import { parentNameOf, type SecurableKind, UNITY_CATALOG } from "./kinds";
import { metastoreChanges } from "./metastore-changes";

const optionalText = z.string().nullish();

/** Paths take names, so each answer is given its full name, in the lower case in which names are stored. */
export const Securable = z
  .looseObject({
    name: z.string(),
    catalog_name: optionalText,
    schema_name: optionalText,
    owner: optionalText,
    created_at: z.number().nullish(),
    created_by: optionalText,
  })
  .transform((object) => ({
    ...object,
    full_name: [object.catalog_name, object.schema_name, object.name].filter(Boolean).join(".").toLowerCase(),
  }));

/** An object of a metastore, as the service gives it. */
export type Securable = z.infer<typeof Securable> & Readonly<Record<string, unknown>>;

const Assignment = z
  .object({ metastore_id: z.string(), workspace_id: z.union([z.number(), z.string()]) })
  .transform(({ metastore_id, workspace_id }) => ({ metastoreId: metastore_id, workspaceId: String(workspace_id) }));

/** The calling workspace, and the metastore that it is attached to. */
export type Assignment = z.infer<typeof Assignment>;

/** The service picks the size of a page and does not say which. This guess only weighs a list against single reads. */
const PAGE_SIZE = 100;
const FEW_PARENTS = 2;

/** A workspace that was attached a moment ago may still say that it has no metastore. */
const WHILE_ATTACHING = { when: isMissing, forSeconds: 120 };

/** The calls to the metastore of one workspace. */
export class UnityCatalog {
  /** The full names that this run has given to objects, by the id of each. */
  readonly renamed = new Map<string, string>();
  private readonly collections = new Map<string, RestCollection<Securable>>();
  private readonly parents = new Map<string, Promise<Securable | undefined>>();
  private assignment: Promise<Assignment> | undefined;
  private assignmentsSeen = 0;

  constructor(readonly http: Http) {}

  /**
   * It is asked once, and again after this run has changed an assignment. A workspace with no metastore is an error, since
   * nothing can be known to be gone there.
   */
  metastore({ mayBeNew = false } = {}): Promise<Assignment> {
    const { assignments, hasAttached } = metastoreChanges(this.http.runtime);
    if (assignments !== this.assignmentsSeen) this.forgetMetastore();
    this.assignmentsSeen = assignments;
    const at = `${UNITY_CATALOG}/current-metastore-assignment`;
    const call: Call = { method: "GET", path: at, retry: mayBeNew || hasAttached ? WHILE_ATTACHING : undefined };
    return (this.assignment ??= this.http.json(call, Assignment).catch((error: unknown) => {
      this.assignment = undefined;
      if (!isMissing(error)) throw error;
      const advice = "Attach one with a MetastoreAssignment, and list that in dependsOn.";
      throw new Error(`The workspace ${this.http.origin} has no metastore. ${advice}`, { cause: error });
    }));
  }

  /** The objects of one kind in one parent, by their full names. */
  children(kind: SecurableKind, parentName: string): RestCollection<Securable> {
    const key = `${kind.path} ${parentName}`;
    const [catalog_name, schema_name] = parentName.split(".").filter(Boolean);
    const collection =
      this.collections.get(key) ??
      new RestCollection<Securable>(this.http, {
        path: `${UNITY_CATALOG}/${kind.path}`,
        idField: "full_name",
        schema: Securable,
        listField: kind.listField,
        listQuery: { catalog_name, schema_name, max_results: 0, include_browse: true, ...kind.listQuery },
        pageSize: PAGE_SIZE,
        // A few single reads in each of many parents add up, so in further parents a second object brings on the list.
        singleReadsFirst: this.parentsOpened(kind) < FEW_PARENTS ? undefined : 1,
      });
    this.collections.set(key, collection);
    return collection;
  }

  private parentsOpened({ path: kindPath }: SecurableKind): number {
    return [...this.collections.keys()].filter((key) => key.startsWith(`${kindPath} `)).length;
  }

  /** The collection in which an object of this full name is. */
  siblings(kind: SecurableKind, fullName: string): RestCollection<Securable> {
    return this.children(kind, parentNameOf(fullName));
  }

  /** Whichever object has this name now. */
  get(kind: SecurableKind, fullName: string): Promise<Securable | undefined> {
    return this.siblings(kind, fullName).get(fullName);
  }

  /** The same, read once for all the children that ask, until {@link forgetNames} is called. */
  getParent(kind: SecurableKind, fullName: string): Promise<Securable | undefined> {
    const key = `${kind.path} ${fullName}`;
    const read = this.parents.get(key) ?? this.get(kind, fullName);
    this.parents.set(key, read);
    const forget = (): void => void this.parents.delete(key);
    read.then((found) => found ?? forget(), forget);
    return read;
  }

  /** Deletes whichever object has this name now. A 404 is thrown, as it does not prove that the one that was meant is gone. */
  async delete(kind: SecurableKind, fullName: string, force: boolean): Promise<void> {
    const at = UNITY_CATALOG + path`/${kind.path}/${fullName}`;
    await this.http.send({ method: "DELETE", path: at, query: force ? { force } : undefined, once: true });
  }

  /** A rename or a delete has changed which object a name leads to. */
  forgetNames(): void {
    this.parents.clear();
  }

  /** The workspace may be attached to another metastore now, or to none. */
  forgetMetastore(): void {
    this.assignment = undefined;
    this.forgetNames();
  }
}

export const unityCatalogOf = perClient((http) => new UnityCatalog(http));

export function isForbidden(error: unknown): error is ServiceError {
  return error instanceof ServiceError && (error.status === 403 || error.code === "PERMISSION_DENIED");
}

export function isNameTaken(error: unknown): error is ServiceError {
  return error instanceof ServiceError && (error.status === 409 || error.code?.endsWith("ALREADY_EXISTS") === true);
}
