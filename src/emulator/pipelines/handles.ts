import { collectionHandles, type CollectionHandles, type ObjectHandle } from "../kernel/collection-handles";
import type { Kernel } from "../kernel/kernel";
import { asReceived, mergePatch, type Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { type Pipeline, pipelinesOf } from "./pipelines";
import { dropTables, publishTable, tablesOf } from "./tables";
import { details, identityOf } from "./view";

export interface PipelineHandle extends ObjectHandle {
  /** The `spec` that a read gives, with `run_as` and `parameters` in it, as an edit takes them. */
  readonly settings: Wire;
  /** Such as `IDLE` or `RUNNING`. */
  readonly state: string;
  /** Whom it runs as. */
  readonly runAs: string;
  /** How many of its runs an edit has cancelled. */
  readonly restarts: number;
  /** The full names of the tables that it has published, and that still exist. */
  readonly tables: string[];
  /** Merges API fields into the settings; `null` removes one, and a list replaces the whole list. It starts a continuous pipeline. */
  edit(patch: Wire): void;
  /** Starts a run. */
  start(): void;
  /** Cancels the run, if there is one. With `wait: false`, it leaves the pipeline `STOPPING`. */
  stop(options?: { readonly wait?: boolean }): void;
  /** Makes a table in the pipeline's schema, as a run would. A delete that cascades drops it. */
  publish(table: string): void;
  /** Drops its tables too. They do not count in `lostData()`. */
  delete(): void;
}

export interface PipelineHandles extends CollectionHandles<PipelineHandle> {
  /** From now on, the runs of pipelines of this name fail as they start. Returns a function that fixes the fault. */
  failRuns(name: string, cause?: string): () => void;
}

export function pipelineHandles(kernel: Kernel, workspace: Workspace): PipelineHandles {
  const store = pipelinesOf(workspace);
  const { someoneElse } = kernel;
  const handleOf = (pipeline: Pipeline): PipelineHandle => {
    const { id, runs } = pipeline;
    const beside = (): Wire => ({ run_as: pipeline.runAs, parameters: pipeline.parameters });
    return {
      id,
      get name() {
        return pipeline.spec.name;
      },
      get fields() {
        return asReceived(details(store, pipeline));
      },
      get settings() {
        return asReceived({ ...(details(store, pipeline).spec as Wire), ...beside() });
      },
      get state() {
        return runs.state;
      },
      get runAs() {
        return identityOf(pipeline);
      },
      get restarts() {
        return pipeline.restarts;
      },
      get tables() {
        return tablesOf(kernel, workspace, pipeline).map(({ fullName }) => fullName);
      },
      edit(patch) {
        store.edit(store.get(id), mergePatch({ ...pipeline.sent, ...beside() }, patch), someoneElse);
        runs.skipAhead();
      },
      start() {
        store.start(store.get(id));
        runs.skipAhead();
      },
      stop({ wait = true } = {}) {
        runs.cancel();
        if (wait) runs.skipAhead();
      },
      publish: (table) => publishTable(kernel, workspace, pipeline, table),
      delete() {
        dropTables(kernel, workspace, pipeline);
        pipeline.isDeleted = true;
      },
    };
  };
  const add = (fields: Wire): Pipeline => {
    const pipeline = store.create(fields, someoneElse);
    pipeline.runs.skipAhead();
    return pipeline;
  };
  return {
    ...collectionHandles("pipeline", { list: () => store.all(), add }, handleOf),
    failRuns(name, cause = "The pipeline's code could not be loaded.") {
      store.failures.set(name, cause);
      return () => void store.failures.delete(name);
    },
  };
}
