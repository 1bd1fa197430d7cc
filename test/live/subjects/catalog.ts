// Each of these lies in a catalog of the run, holds no data, and goes when that catalog does.
import { KINDS, type SecurableKind } from "../../../src/api/catalog/kinds.js";
import type { Patch } from "../../contract/subject.js";
import { addCatalog, addSchema, requireStorage, UC } from "../securables.js";
import type { LiveSubject, Staged } from "../subject.js";
import type { Workspace } from "../workspace.js";
import { COMMENT, named } from "./named.js";

/** A catalog or a schema. */
function container(workspace: Workspace, kind: SecurableKind, args: Patch, parent?: string): Staged {
  const { name, path, writes, renamed, commented, terms } = named(workspace, kind, parent);
  const theirs = { theirs: "1" };
  return {
    ...terms,
    ...COMMENT,
    args: { ...args, name, properties: { team: "a" } },
    changes: [commented, { args: { properties: { team: "b" } }, writes, live: { properties: { team: "b" } } }, renamed],
    foreign: {
      async add() {
        const { properties } = await workspace.get(path);
        await workspace.send("PATCH", path, { properties: { ...(properties as object), ...theirs } });
      },
      live: { properties: theirs },
    },
  };
}

const catalog: LiveSubject = {
  type: "Catalog",
  makes: ["Catalog"],
  async stage(workspace) {
    const storageRoot = await requireStorage(workspace);
    const staged = container(workspace, KINDS.catalog, { ...(storageRoot && { storageRoot }) });
    const isolated = {
      args: { isolationMode: "ISOLATED" },
      writes: ["bindings/catalog", "catalogs"].map((route) => `PATCH /api/${UC}/${route}/${staged.importedAs}`),
      live: { isolation_mode: "ISOLATED" },
    };
    return { ...staged, changes: [isolated, ...staged.changes] };
  },
};

const schema: LiveSubject = {
  type: "Schema",
  makes: ["Catalog"],
  async stage(workspace) {
    const catalogName = await addCatalog(workspace, "sales");
    return container(workspace, KINDS.schema, { catalogName }, catalogName);
  },
};

const inSchema = (type: string, kind: SecurableKind): LiveSubject => ({
  type,
  makes: ["Catalog"],
  async stage(workspace) {
    const catalogName = await addCatalog(workspace, "sales");
    const { name, renamed, commented, terms } = named(workspace, kind, await addSchema(workspace, catalogName, "raw"));
    const args = { catalogName, schemaName: workspace.name("raw"), name };
    return { ...terms, ...COMMENT, args, changes: [commented, renamed] };
  },
});

export const subjects = [catalog, schema, inSchema("Volume", KINDS.volume), inSchema("RegisteredModel", KINDS.model)];
