import _ from "lodash";
import { collectionHandles, type CollectionHandles, type ObjectHandle } from "../kernel/collection-handles";
import { asReceived, type Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { handleActor } from "./actor";
import { type BindingType, changeBindings } from "./bindings";
import { assignmentsOf, changeGrants } from "./grants";
import { findParent } from "./lookup";
import { granteeNamed } from "./principal-lookup";
import type { Securable } from "./securable";
import { type TypeName, TYPES } from "./types";
import type { UnityCatalog } from "./unity-catalog";
import { viewOf } from "./view";
import { create, edit, remove } from "./writes";

/** An object of Unity Catalog. Its `name` is the full name. */
export interface SecurableHandle extends ObjectHandle {
  /** The fields as they are stored, with the secrets that no read gives. */
  readonly storedFields: Wire;
  /** The sorted privileges of each principal that still exists. */
  readonly grants: Record<string, string[]>;
  /** By workspace id. */
  readonly bindings: Record<string, BindingType>;
  /** Takes `new_name`, `owner` and any field, even one that the API cannot change. Maps merge, and `null` removes. */
  edit(fields: Wire): void;
  /** Deletes all that it holds too. None of that counts in `lostData()`. */
  delete(): void;
  grant(principal: string, ...privileges: string[]): void;
  /** With no privileges, it revokes all that the principal has. */
  revoke(principal: string, ...privileges: string[]): void;
  bind(workspaceId: string, type?: BindingType): void;
  unbind(workspaceId: string): void;
}

export interface VolumeHandle extends SecurableHandle {
  /** The paths within the volume, sorted. */
  readonly files: string[];
  addFile(path: string): void;
}

export interface RegisteredModelHandle extends SecurableHandle {
  readonly versions: number[];
  /** Gives the new version's number. */
  addVersion(): number;
}

/** `add` also takes `owner` and `isolation_mode`. Lists hold what the service made too, such as the catalog `main`. */
export interface CatalogHandles {
  /** Those of the whole account. */
  metastores: CollectionHandles<SecurableHandle>;
  catalogs: CollectionHandles<SecurableHandle>;
  schemas: CollectionHandles<SecurableHandle>;
  /** A new one is managed unless `volume_type` says otherwise. */
  volumes: CollectionHandles<VolumeHandle>;
  registeredModels: CollectionHandles<RegisteredModelHandle>;
  /** A new one is managed unless `table_type` says otherwise. */
  tables: CollectionHandles<SecurableHandle>;
  functions: CollectionHandles<SecurableHandle>;
  storageCredentials: CollectionHandles<SecurableHandle>;
  serviceCredentials: CollectionHandles<SecurableHandle>;
  externalLocations: CollectionHandles<SecurableHandle>;
  connections: CollectionHandles<SecurableHandle>;
  /** Attaches the workspace to a metastore, at once. `null` detaches it. */
  setMetastore(metastoreId: string | null): void;
}

class Handle implements SecurableHandle {
  readonly id: string;
  readonly #unity: UnityCatalog;
  readonly #item: Securable;

  constructor(unity: UnityCatalog, item: Securable) {
    this.id = item.id;
    this.#unity = unity;
    this.#item = item;
  }

  get name(): string {
    return this.#item.fullName;
  }
  get fields(): Wire {
    return asReceived(viewOf(handleActor(this.#unity), this.#item));
  }
  get storedFields(): Wire {
    return asReceived(this.#item.fields);
  }
  get grants(): Record<string, string[]> {
    const assignments = assignmentsOf(handleActor(this.#unity), this.#item.grants);
    return Object.fromEntries(
      assignments.flatMap(({ principal, privileges }) => (principal ? [[principal, privileges]] : [])),
    );
  }
  get bindings(): Record<string, BindingType> {
    return Object.fromEntries(this.#item.bindings) as Record<string, BindingType>;
  }
  protected get data(): Set<string> {
    return this.#item.data;
  }

  edit(fields: Wire): void {
    edit(handleActor(this.#unity), this.#existing(), fields);
  }
  delete(): void {
    remove(handleActor(this.#unity), this.#existing(), true);
  }
  grant(principal: string, ...add: string[]): void {
    changeGrants(handleActor(this.#unity), this.#existing(), { changes: [{ principal, add }] });
  }
  revoke(principal: string, ...privileges: string[]): void {
    const actor = handleActor(this.#unity);
    const remove =
      privileges.length > 0 ? privileges : [...(this.#item.grants.get(granteeNamed(actor, principal)) ?? [])];
    changeGrants(actor, this.#existing(), { changes: [{ principal, remove }] });
  }
  bind(workspace_id: string, binding_type?: BindingType): void {
    changeBindings(this.#existing(), { add: [{ workspace_id, binding_type }] });
  }
  unbind(workspace_id: string): void {
    changeBindings(this.#existing(), { remove: [{ workspace_id }] });
  }

  /** A handle on a deleted object must not touch a namesake. */
  #existing(): Securable {
    const isListed = (level: Securable): boolean =>
      (level.parent?.namespace(level.type) ?? this.#unity.metastoresByName).get(level.name) === level;
    if ([...this.#item.lineage, this.#item.metastore].every(isListed)) return this.#item;
    throw new Error(`${this.#item.traits.label} "${this.name}" has been deleted.`);
  }
}

class Volume extends Handle implements VolumeHandle {
  get files(): string[] {
    return [...this.data].sort();
  }
  addFile(path: string): void {
    this.data.add(_.trim(path, "/"));
  }
}

class Model extends Handle implements RegisteredModelHandle {
  get versions(): number[] {
    return [...this.data].map(Number);
  }
  addVersion(): number {
    return this.data.add(String(this.data.size + 1)).size;
  }
}

export function catalogHandles(unity: UnityCatalog, workspace: Workspace): CatalogHandles {
  const list = (type: TypeName): Securable[] => {
    const { parent } = TYPES[type];
    if (parent === undefined) return unity.metastores();
    const parents = parent === "metastore" ? _.compact([unity.attachedTo(workspace)]) : list(parent);
    return parents.flatMap((each) => each.children(type));
  };
  const add = (type: TypeName, fields: Wire): Securable => {
    const actor = handleActor(unity);
    const metastore = unity.attachedTo(workspace);
    if (type !== "metastore" && !metastore) {
      throw new Error("The workspace has no metastore. Start with { metastore: true }, or call setMetastore.");
    }
    const parent = metastore && type !== "metastore" ? findParent(actor, metastore, type, fields) : undefined;
    const later = _.pick(fields, "owner", "isolation_mode");
    // An unknown owner is refused before anything is made.
    if (typeof later.owner === "string" && later.owner) granteeNamed(actor, later.owner);
    const item = create(actor, type, parent, { volume_type: "MANAGED", ...fields });
    if (!_.isEmpty(later)) edit(actor, item, later);
    return item;
  };
  const of = <TypedHandle extends Handle>(
    type: TypeName,
    Class: new (unity: UnityCatalog, item: Securable) => TypedHandle,
  ): CollectionHandles<TypedHandle> => {
    const items = { list: () => list(type), add: (fields: Wire) => add(type, fields) };
    const handles = collectionHandles(TYPES[type].label.toLowerCase(), items, (item) => new Class(unity, item));
    return { ...handles, get: (nameOrId) => handles.get(nameOrId.toLowerCase()) };
  };
  return {
    metastores: of("metastore", Handle),
    catalogs: of("catalog", Handle),
    schemas: of("schema", Handle),
    volumes: of("volume", Volume),
    registeredModels: of("model", Model),
    tables: of("table", Handle),
    functions: of("function", Handle),
    storageCredentials: of("storageCredential", Handle),
    serviceCredentials: of("serviceCredential", Handle),
    externalLocations: of("externalLocation", Handle),
    connections: of("connection", Handle),
    setMetastore: (metastoreId) => unity.attach(workspace, metastoreId),
  };
}
