import { stubObjectsOf } from "../access/permissions/objects";
import { type Node, treeOf } from "../files/tree";
import { refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { withoutPrefix } from "./parent-path";

const THIRTY_DAYS = 30 * 24 * 60 * 60_000;

export interface Asset {
  readonly id: string;
  fields: Wire;
  trashedAt?: number;
}

/** A workspace's alerts, or its dashboards. Each lies in a directory, takes grants, and goes to the trash when deleted. */
export class Assets<Item extends Asset> {
  readonly #byId = new Map<string, Item>();

  constructor(
    private readonly workspace: Workspace,
    private readonly noun: string,
    /** The type's name in the paths of the permissions API. */
    private readonly permissionType: string,
  ) {}

  /** Those that are not in the trash. */
  active(): Item[] {
    return [...this.#byId.values()].filter(({ trashedAt }) => trashedAt === undefined);
  }

  /** One in the trash is found too, until it is purged. */
  get(id: string): Item {
    const item = this.#byId.get(id);
    if (item && this.workspace.kernel.clock.now() < (item.trashedAt ?? Infinity) + THIRTY_DAYS) return item;
    throw refusal(404, "NOT_FOUND", `The ${this.noun} ${id} does not exist.`);
  }

  add(item: Item, creator: string): Item {
    const idsFrom = (node: Node | undefined): string[] => (node ? [node.id, ...idsFrom(node.parent)] : []);
    const ancestorIds = idsFrom(treeOf(this.workspace).find(String(item.fields.parent_path)));
    stubObjectsOf(this.workspace).set(`${this.permissionType}/${item.id}`, { creator, ancestorIds });
    this.#byId.set(item.id, item);
    return item;
  }

  trash(item: Item): void {
    this.refuseIfTrashed(item);
    item.trashedAt = this.workspace.kernel.clock.now();
    stubObjectsOf(this.workspace).delete(`${this.permissionType}/${item.id}`);
  }

  purge(item: Item): void {
    this.trash(item);
    this.#byId.delete(item.id);
  }

  /** Dashboards are known to answer so. For alerts it is the harshest guess. */
  refuseIfTrashed({ id, trashedAt }: Item): void {
    if (trashedAt !== undefined) throw refusal(403, "PERMISSION_DENIED", `The ${this.noun} ${id} is deleted.`);
  }

  /** Whether another in the same directory has the name that these fields give. */
  isNameTaken({ display_name, parent_path }: Wire, own?: Item): boolean {
    const isNamesake = ({ fields }: Item): boolean =>
      fields.display_name === display_name && withoutPrefix(fields.parent_path) === withoutPrefix(parent_path);
    return this.active().some((other) => other !== own && isNamesake(other));
  }

  nameTaken({ display_name }: Wire): Error {
    return refusal(409, "ALREADY_EXISTS", `The folder already holds a ${this.noun} named "${String(display_name)}".`);
  }
}
