import type { Wire } from "../kernel/wire";
import type { Grantee } from "./principals";
import { type Traits, type TypeName, TYPES } from "./types";

export type Grants = Map<Grantee, ReadonlySet<string>>;

/** Securables by their own name, in lower case. */
export type Namespace = Map<string, Securable>;

export interface Stamp {
  readonly at: number;
  readonly by: string;
}

/** One object of Unity Catalog. They form a tree under each metastore, so a rename carries all that lies below. */
export class Securable {
  readonly traits: Traits;
  readonly metastore: Securable;
  /** What is particular to its type, in the API's spelling, write-only fields included. */
  fields: Wire = {};
  updated: Stamp;
  /** The securable that `traits.reference` names. */
  referenced: Securable | undefined;
  /** It is replaced at each change, so that an earlier value can be kept for reads that lag. */
  grants: Grants = new Map();
  staleGrants: { grants: Grants; until: number } | undefined;
  /** The type of each binding, by workspace id. */
  readonly bindings = new Map<string, string>();
  /** The paths of a volume's files, or the numbers of a model's versions. */
  readonly data = new Set<string>();
  /** The directories of a volume that stand even with no file below them. Each ends in a slash. */
  readonly directories = new Set<string>();
  /** When the system adds its properties, until it has done so. */
  systemPropertiesAt: number | undefined;
  /** True for `information_schema`. */
  isReadOnly = false;
  readonly #namespaces = new Map<TypeName, Namespace>();

  constructor(
    readonly type: TypeName,
    readonly id: string,
    public name: string,
    readonly parent: Securable | undefined,
    public owner: Grantee,
    readonly created: Stamp,
  ) {
    this.traits = TYPES[type];
    this.metastore = parent?.metastore ?? this;
    this.updated = created;
  }

  /** Itself and its ancestors below the metastore, innermost first. Rights are inherited along these. */
  get lineage(): Securable[] {
    return this.parent?.parent ? [this, ...this.parent.lineage] : [this];
  }

  get fullName(): string {
    return this.parent?.parent ? `${this.parent.fullName}.${this.name}` : this.name;
  }

  namespace(type: TypeName): Namespace {
    const key = TYPES[type].namespace ?? type;
    const namespace = this.#namespaces.get(key) ?? new Map<string, Securable>();
    this.#namespaces.set(key, namespace);
    return namespace;
  }

  children(type?: TypeName): Securable[] {
    if (type !== undefined) return [...this.namespace(type).values()].filter((child) => child.type === type);
    return [...this.#namespaces.values()].flatMap((namespace) => [...namespace.values()]);
  }

  /** Itself and everything below it. */
  tree(): Securable[] {
    return [this, ...this.children().flatMap((child) => child.tree())];
  }

  /** A field that holds text, if it is set. */
  text(field: string): string | undefined {
    const value = this.fields[field];
    return typeof value === "string" ? value : undefined;
  }
}
