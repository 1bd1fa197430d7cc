import { posix } from "node:path";
import { asReceived, type Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { fromSource, type Language } from "./notebooks";
import { exported } from "./routes";
import { type Body, type Node, treeOf } from "./tree";

export interface PathHandle {
  readonly id: string;
  readonly path: string;
  /** What `get-status` would answer. */
  readonly details: Wire;
  /** A file's bytes, or a notebook as source. */
  readonly content: Buffer;
  /** Saves other content in a file, or other source in a notebook. */
  edit(content: string | Buffer): void;
  /** Runs a notebook, which changes its results and its time of change. */
  run(): void;
  /** A directory is deleted with its contents. */
  delete(): void;
}

export interface FileHandles {
  /** The directory, notebook or file at a path. */
  objectAt(path: string): PathHandle;
  /** The paths of all but the built-in and home folders, in order. */
  paths(): string[];
  /** Like the next two, it makes missing parents. */
  addDirectory(path: string): PathHandle;
  addNotebook(path: string, source?: string, language?: Language): PathHandle;
  addFile(path: string, content?: string | Buffer): PathHandle;
}

export function fileHandles(workspace: Workspace): FileHandles {
  const tree = treeOf(workspace);
  const { name: caller } = workspace.kernel.someoneElse;
  const file = (content: string | Buffer): Body => ({ type: "FILE", bytes: Buffer.from(content) });
  const notebook = (source: string, language: Language): Body => ({
    type: "NOTEBOOK",
    notebook: fromSource(source, language, tree.switches.notebookSourceTidied),
  });

  const handleOf = (node: Node): PathHandle => ({
    id: node.id,
    path: node.path,
    get details() {
      return asReceived(tree.status(node));
    },
    get content() {
      return exported(node, "AUTO");
    },
    edit(content) {
      const { body } = node;
      const edited = body.type === "NOTEBOOK" ? notebook(content.toString(), body.notebook.language) : file(content);
      tree.write(node.path, edited, caller, true);
    },
    run() {
      if (node.body.type !== "NOTEBOOK") throw new Error(`${node.path} is not a notebook, and cannot be run.`);
      node.body.notebook.runs++;
      tree.write(node.path, node.body, caller, true);
    },
    delete: () => tree.delete(node, true),
  });
  const add = (path: string, body: Body): PathHandle => {
    tree.makeDirectories(posix.dirname(path), caller);
    return handleOf(tree.write(path, body, caller, false));
  };

  return {
    objectAt: (path) => handleOf(tree.get(path)),
    paths: () =>
      tree
        .all()
        .flatMap((node) => (tree.isBuiltIn(node) ? [] : [node.path]))
        .sort(),
    addDirectory: (path) => handleOf(tree.makeDirectories(path, caller)),
    addNotebook: (path, source = "", language = "PYTHON") => add(path, notebook(source, language)),
    addFile: (path, content = "") => add(path, file(content)),
  };
}
