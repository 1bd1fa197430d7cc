import { invalidParameter, type Refusal, refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import { perWorkspace, type Workspace } from "../kernel/workspace";
import { rosterOf } from "../access/scim/roster";
import type { Notebook } from "./notebooks";
import { switches } from "./settings";

export type Body =
  | { readonly type: "DIRECTORY" }
  | { readonly type: "FILE"; readonly bytes: Buffer }
  | { readonly type: "NOTEBOOK"; readonly notebook: Notebook };

export interface Node {
  readonly id: string;
  readonly path: string;
  readonly parent: Node | undefined;
  readonly children: Set<Node>;
  /** Nobody made the built-in folders. A home folder counts as made by its owner. */
  readonly creator: string | undefined;
  readonly createdAt: number;
  modifiedAt: number;
  body: Body;
}

const DIRECTORY = { type: "DIRECTORY" } as const;
const HOMES = ["/Users", "/Repos"];

function segmentsOf(path: string): string[] {
  if (!path.startsWith("/")) throw invalidParameter(`Path (${path}) doesn't start with '/'`);
  const segments = path.split("/").filter(Boolean);
  return segments[0] === "Workspace" ? segments.slice(1) : segments;
}

const taken = (path: string): Refusal => refusal(400, "RESOURCE_ALREADY_EXISTS", `Path (${path}) already exists.`);
const protectedFolder = ({ path }: Node): Refusal => refusal(400, "DIRECTORY_PROTECTED", `Folder ${path} is protected`);

/** The directories, notebooks and files of one workspace. */
export class Tree {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly root: Node;
  readonly #byId = new Map<string, Node>();

  constructor(private readonly workspace: Workspace) {
    this.switches = workspace.kernel.switches(switches);
    this.root = this.#add(undefined, "", DIRECTORY);
    for (const name of ["Shared", "Users", "Repos"]) this.#add(this.root, name, DIRECTORY);
  }

  all(): Node[] {
    return [...this.#byId.values()];
  }

  byId(id: string): Node | undefined {
    return this.#byId.get(id);
  }

  find(path: string): Node | undefined {
    return segmentsOf(path).reduce<Node | undefined>((node, name) => node && this.#child(node, name), this.root);
  }

  get(path: string): Node {
    const node = this.find(path);
    if (!node) throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `Path (${path}) doesn't exist.`);
    return node;
  }

  makeDirectories(path: string, caller: string): Node {
    return segmentsOf(path).reduce((parent, name) => {
      const node = this.#child(parent, name) ?? this.#make(parent, name, DIRECTORY, caller);
      if (node.body.type !== "DIRECTORY") throw taken(node.path);
      return node;
    }, this.root);
  }

  write(path: string, body: Body, caller: string, overwrite: boolean): Node {
    const existing = this.find(path);
    if (existing) {
      if (!overwrite || existing.body.type !== body.type) throw taken(path);
      const modifiedAt = Math.max(this.workspace.kernel.clock.now(), existing.modifiedAt + 1);
      return Object.assign(existing, { body, modifiedAt });
    }
    const segments = segmentsOf(path);
    const above = `/${segments.slice(0, -1).join("/")}`;
    const parent = this.find(above);
    if (parent?.body.type !== "DIRECTORY")
      throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `The parent folder (${above}) does not exist.`);
    return this.#make(parent, segments.at(-1) ?? "", body, caller);
  }

  delete(node: Node, recursive: boolean): void {
    if (this.isBuiltIn(node)) throw protectedFolder(node);
    if (node.children.size > 0 && !recursive)
      throw refusal(400, "DIRECTORY_NOT_EMPTY", `Folder (${node.path}) is not empty`);
    for (const child of node.children) this.delete(child, true);
    node.parent?.children.delete(node);
    this.#byId.delete(node.id);
  }

  isHome({ parent }: Node): boolean {
    return HOMES.includes(parent?.path ?? "");
  }

  isBuiltIn(node: Node): boolean {
    return node.creator === undefined || this.isHome(node);
  }

  status({ id, path, body, createdAt, modifiedAt }: Node): Wire {
    const showsTime = body.type === "FILE" || (body.type === "NOTEBOOK" && !this.switches.notebooksShowNoTime);
    return {
      object_type: body.type,
      path: this.switches.pathsAnsweredWithPrefix ? `/Workspace${path}` : path,
      object_id: BigInt(id),
      resource_id: id,
      ...(showsTime && { created_at: createdAt, modified_at: modifiedAt }),
      ...(body.type === "NOTEBOOK" && { language: body.notebook.language }),
      ...(body.type === "FILE" && { size: body.bytes.length }),
    };
  }

  #child(parent: Node, name: string): Node | undefined {
    const canonical = (path: string): string => (this.switches.pathsIgnoreCase ? path.toLowerCase() : path);
    const wanted = canonical(pathUnder(parent, name));
    const child = [...parent.children].find(({ path }) => canonical(path) === wanted);
    if (child || !HOMES.includes(parent.path)) return child;
    // A home folder appears when it is first read, and stays after its owner is removed.
    const owner = rosterOf(this.workspace).find(name);
    return owner?.name === name && owner.kind !== "group" ? this.#add(parent, name, DIRECTORY, name) : undefined;
  }

  #make(parent: Node, name: string, body: Body, caller: string): Node {
    if (HOMES.includes(parent.path)) throw protectedFolder(parent);
    return this.#add(parent, name, body, caller);
  }

  #add(parent: Node | undefined, name: string, body: Body, creator?: string): Node {
    const { ids, clock } = this.workspace.kernel;
    const node: Node = {
      id: parent ? ids.digits(18) : "0",
      path: parent ? pathUnder(parent, name) : "/",
      parent,
      children: new Set(),
      creator,
      createdAt: clock.now(),
      modifiedAt: clock.now(),
      body,
    };
    parent?.children.add(node);
    this.#byId.set(node.id, node);
    return node;
  }
}

function pathUnder({ path }: Node, name: string): string {
  return `${path === "/" ? "" : path}/${name}`;
}

export const treeOf = perWorkspace((workspace) => new Tree(workspace));
