// A pipeline's tables are real tables of the emulator's Unity Catalog, so that dropping one shows in `lostData()`.
import { handleActor } from "../catalog/actor";
import { findParent } from "../catalog/lookup";
import type { Securable } from "../catalog/securable";
import { unityCatalogOf } from "../catalog/unity-catalog";
import { create, remove } from "../catalog/writes";
import type { Kernel } from "../kernel/kernel";
import type { Workspace } from "../kernel/workspace";
import type { Pipeline } from "./pipelines";

export function publishTable(kernel: Kernel, workspace: Workspace, { id, spec }: Pipeline, name: string): void {
  const unity = unityCatalogOf(kernel);
  const [actor, metastore] = [handleActor(unity), unity.attachedTo(workspace)];
  if (!metastore || spec.catalog === undefined)
    throw new Error(
      "Only a pipeline with a catalog publishes tables. Give it one, and start with { metastore: true }.",
    );
  const home = { catalog_name: spec.catalog, schema_name: spec.schema ?? spec.target };
  create(actor, "table", findParent(actor, metastore, "table", home), { name }).fields.pipeline_id = id;
}

export function tablesOf(kernel: Kernel, workspace: Workspace, { id }: Pipeline): Securable[] {
  const all = unityCatalogOf(kernel).attachedTo(workspace)?.tree() ?? [];
  return all.filter(({ type, fields }) => type === "table" && fields.pipeline_id === id);
}

/** `request` is the API call that drops them. Without one, they do not count as lost. */
export function dropTables(kernel: Kernel, workspace: Workspace, pipeline: Pipeline, request?: string): void {
  const actor = { ...handleActor(unityCatalogOf(kernel)), request };
  for (const table of tablesOf(kernel, workspace, pipeline)) remove(actor, table, true);
}
