// A plain collection in memory, with its routes, paging, errors and handles. A service describes one as data, from what
// is known of the real API. It never borrows the library's schemas, or the two could be wrong together.
import _ from "lodash";
import type { z } from "zod";
import { collectionHandles, type CollectionHandles, type ObjectHandle } from "./collection-handles";
import { addCollectionRoutes, type CollectionRoutes, type CollectionStore } from "./collection-routes";
import { readFields } from "./fields";
import type { Kernel, WorkspaceCall } from "./kernel";
import { invalidParameter, refusal } from "./reply";
import { asReceived, isWire, type Wire } from "./wire";
import { perWorkspace, type Workspace } from "./workspace";

/** Who writes, and where. A handle writes as someone else. */
type Writer = Pick<WorkspaceCall, "principal" | "workspace">;

export interface Write extends Writer {
  /** The whole body of the request, for what travels beside the object. */
  readonly body: Wire;
  /** The object as it was. Absent at create. */
  readonly before?: Wire;
  /** The collection's other objects, less those in the trash. */
  readonly others: readonly Wire[];
}

export interface CollectionFacts extends CollectionRoutes {
  /** What messages call one object. */
  readonly noun: string;
  readonly idField: string;
  readonly nameField: string;
  /** The fields that a create takes. Any other is ignored, as Databricks ignores it. */
  readonly createFields: z.ZodObject;
  /** The fields that an update can change. Default: those of a create. */
  readonly updateFields?: z.ZodObject;
  /** An update needs `update_mask` in its body. It changes the fields named there, and clears those that it lacks. */
  readonly hasUpdateMask?: boolean;
  /** Gives the object to store, with what the service fills in or rewrites. It throws a `Refusal` to refuse the write. */
  readonly admit?: (fields: Wire, write: Write) => Wire;
  /** Tells other services of a new object. */
  readonly onCreate?: (id: string, writer: Writer) => void;
  /** Fields that a read shows and a list does not. */
  readonly hiddenInList?: readonly string[];
  /** A delete only takes the object out of lists. It still reads, with these marks, for so many milliseconds. */
  readonly trash?: { readonly marks: Wire; readonly keptFor: () => number };
}

interface Stored {
  readonly id: string;
  fields: Wire;
  trashedAt?: number;
}

/** Adds the routes of a collection that every workspace has, and gives a workspace's handles on it. */
export function addCollection(kernel: Kernel, facts: CollectionFacts): (workspace: Workspace) => CollectionHandles {
  const storeOf = perWorkspace(() => new MemoryStore(kernel, facts));
  addCollectionRoutes<WorkspaceCall, Stored>(kernel.workspaceRoute.bind(kernel), facts, (call) =>
    storeOf(call.workspace),
  );
  return (workspace) => storeOf(workspace).handles({ workspace, principal: kernel.someoneElse });
}

const bodyOf = ({ body }: { body?: unknown }): Wire => (isWire(body) ? body : {});

class MemoryStore implements CollectionStore<WorkspaceCall, Stored> {
  readonly #byId = new Map<string, Stored>();

  constructor(
    private readonly kernel: Kernel,
    private readonly facts: CollectionFacts,
  ) {}

  list(): Stored[] {
    return [...this.#byId.values()].filter(({ trashedAt }) => trashedAt === undefined);
  }

  get(id: string): Stored {
    const { noun, trash } = this.facts;
    const item = this.#byId.get(id);
    const goneAt = item?.trashedAt === undefined ? Infinity : item.trashedAt + (trash?.keptFor() ?? 0);
    if (item && this.kernel.clock.now() < goneAt) return item;
    throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `The ${noun} ${id} does not exist.`);
  }

  create(sent: Wire, call: Writer & { body?: unknown }): Stored {
    const fields = this.#admit(readFields(this.facts.createFields, sent), call);
    const item = { id: this.kernel.ids.uuid(), fields };
    this.#byId.set(item.id, item);
    this.facts.onCreate?.(item.id, call);
    return item;
  }

  update(item: Stored, sent: Wire, call: WorkspaceCall): void {
    const { update, hasUpdateMask } = this.facts;
    const unmasked = update === "PUT" ? this.#updatable() : Object.keys(sent);
    this.#change(item, sent, hasUpdateMask ? this.#maskOf(bodyOf(call)) : unmasked, call);
  }

  delete(item: Stored): undefined {
    this.#refuseIfTrashed(item);
    item.trashedAt = this.kernel.clock.now();
    return undefined;
  }

  view({ id, fields, trashedAt }: Stored): Wire {
    const { idField, trash } = this.facts;
    // Databricks leaves an empty list out of its answers.
    const shown = _.omitBy(fields, (value) => _.isEqual(value, []));
    return { [idField]: id, ...shown, ...(trashedAt !== undefined && trash?.marks) };
  }

  viewInList(item: Stored): Wire {
    return _.omit(this.view(item), this.facts.hiddenInList ?? []);
  }

  handles(writer: Writer): CollectionHandles {
    const { noun, nameField } = this.facts;
    const shown = (item: Stored): Wire => asReceived(this.view(item));
    const handleOf = (item: Stored): ObjectHandle => ({
      id: item.id,
      get name() {
        return String(item.fields[nameField]);
      },
      get fields() {
        return shown(item);
      },
      edit: (fields) => this.#change(item, fields, this.#known(Object.keys(fields)), writer),
      delete: () => this.delete(item),
    });
    return collectionHandles(noun, { list: () => this.list(), add: (fields) => this.create(fields, writer) }, handleOf);
  }

  #change(item: Stored, sent: Wire, names: string[], call: Writer & { body?: unknown }): void {
    this.#refuseIfTrashed(item);
    const { createFields, updateFields = createFields } = this.facts;
    const changed = readFields(updateFields, { ..._.omit(item.fields, names), ..._.pick(sent, names) });
    item.fields = this.#admit({ ..._.omit(item.fields, this.#updatable()), ...changed }, call, item);
  }

  #admit(fields: Wire, call: Writer & { body?: unknown }, item?: Stored): Wire {
    const { principal, workspace } = call;
    const others = this.list().flatMap((other) => (other === item ? [] : [other.fields]));
    return (
      this.facts.admit?.(fields, { principal, workspace, body: bodyOf(call), before: item?.fields, others }) ?? fields
    );
  }

  #updatable(): string[] {
    return Object.keys((this.facts.updateFields ?? this.facts.createFields).shape);
  }

  #maskOf({ update_mask: mask }: Wire): string[] {
    if (typeof mask !== "string" || mask === "") throw invalidParameter("Missing required field: update_mask");
    return mask === "*" ? this.#updatable() : this.#known(mask.split(","));
  }

  #known(names: string[]): string[] {
    const [unknown] = _.difference(names, this.#updatable());
    if (unknown !== undefined) throw invalidParameter(`The field "${unknown}" cannot be updated.`);
    return names;
  }

  /** Dashboards are known to answer so. For other objects it is the harshest guess. */
  #refuseIfTrashed({ id, trashedAt }: Stored): void {
    if (trashedAt !== undefined) throw refusal(403, "PERMISSION_DENIED", `The ${this.facts.noun} ${id} is deleted.`);
  }
}
