import _ from "lodash";
import { readFields } from "../kernel/fields";
import { invalidParameter, invalidState, refusal } from "../kernel/reply";
import type { Principal } from "../kernel/tokens";
import type { Wire } from "../kernel/wire";
import { perWorkspace, type Workspace } from "../kernel/workspace";
import { expand } from "./expansion";
import { Beside, Spec } from "./fields";
import { Runs } from "./runs";
import { durations, switches } from "./settings";
import { refuseCreateOnlyChanges, validate } from "./validation";

interface Settings {
  /** The `spec` as it was last sent. */
  sent: Spec;
  /** With all that the service put in. Reads show this. */
  spec: Spec;
  runAs: Beside["run_as"];
  parameters: Beside["parameters"];
}

export interface Pipeline extends Settings {
  readonly id: string;
  readonly creator: string;
  readonly runs: Runs;
  lastModified: number;
  /** How many of its runs an edit has cancelled. */
  restarts: number;
  isDeleted: boolean;
}

/** The pipelines of one workspace. */
export class Pipelines {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  /** Why the runs of a pipeline fail, by its name. */
  readonly failures = new Map<string, string>();
  readonly #byId = new Map<string, Pipeline>();

  constructor(readonly workspace: Workspace) {
    this.switches = workspace.kernel.switches(switches);
  }

  all(): Pipeline[] {
    return [...this.#byId.values()].filter(({ isDeleted }) => !isDeleted);
  }

  find(id: string): Pipeline | undefined {
    const pipeline = this.#byId.get(id);
    return pipeline?.isDeleted ? undefined : pipeline;
  }

  get(id: string, { orDeleted = false } = {}): Pipeline {
    const pipeline = orDeleted ? this.#byId.get(id) : this.find(id);
    if (pipeline) return pipeline;
    throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `The specified pipeline ${id} was not found.`);
  }

  /** The `spec` that a create would store. */
  dryRun(body: Wire, caller: Principal): Spec {
    return this.#accept(this.workspace.kernel.ids.uuid(), body, caller).spec;
  }

  create(body: Wire, caller: Principal): Pipeline {
    const { kernel } = this.workspace;
    const id = kernel.ids.uuid();
    const pipeline = {
      ...this.#accept(id, body, caller),
      id,
      creator: caller.name,
      runs: new Runs(kernel),
      lastModified: kernel.clock.now(),
      restarts: 0,
      isDeleted: false,
    };
    this.#byId.set(id, pipeline);
    if (pipeline.spec.continuous) this.#startByItself(pipeline);
    return pipeline;
  }

  /** Replaces all settings. It restarts a continuous pipeline, even if nothing differs. */
  edit(pipeline: Pipeline, body: Wire, caller: Principal): void {
    const { expected_last_modified: expected = Infinity } = readFields(Beside, body);
    if (expected < pipeline.lastModified) {
      const message = "The pipeline settings were modified after they were read.";
      throw this.switches.pipelineConflictIs400 ? invalidState(message) : refusal(409, "RESOURCE_CONFLICT", message);
    }
    const settings = this.#accept(pipeline.id, body, caller, pipeline);
    refuseCreateOnlyChanges(pipeline.spec, settings.spec);
    if (!settings.runAs && this.switches.pipelineEditKeepsRunAs) settings.runAs = pipeline.runAs;

    const { runs, spec: before } = pipeline;
    const { continuous } = settings.spec;
    const wasActive = runs.isActive;
    // Two edits may come at one instant of a manual clock.
    const lastModified = Math.max(this.workspace.kernel.clock.now(), pipeline.lastModified + 1);
    Object.assign(pipeline, settings, { lastModified });
    const cancels = wasActive && (continuous || before.continuous || this.switches.editCancelsTriggeredRun);
    if (cancels) pipeline.restarts++;
    if (continuous && (wasActive || !this.switches.editLeavesPipelineStopped)) this.#startByItself(pipeline);
    else if (cancels) runs.cancel();
  }

  /** Gives the id of the new run. */
  start(pipeline: Pipeline): string {
    if (pipeline.runs.isActive) throw invalidState(`An active update already exists for pipeline '${pipeline.id}'.`);
    return this.#run(pipeline, 0);
  }

  #startByItself(pipeline: Pipeline): void {
    const { pipelineStartLag } = this.workspace.kernel.durations(durations);
    this.#run(pipeline, this.switches.pipelineStartsLate ? pipelineStartLag : 0);
  }

  #run({ runs, spec }: Pipeline, delay: number): string {
    return runs.start({ isContinuous: spec.continuous === true, delay, failure: this.failures.get(spec.name) });
  }

  #accept(id: string, body: Wire, caller: Principal, before?: Pipeline): Settings {
    const { run_as: runAs, parameters, allow_duplicate_names } = readFields(Beside, body);
    const sent = readFields(Spec, _.omit(body, Object.keys(Beside.shape)));
    validate(sent);
    if (sent.name !== before?.spec.name && !allow_duplicate_names) this.#requireFreeName(sent.name);
    if (!caller.isAdmin && runAs?.user_name !== undefined && runAs.user_name !== caller.name)
      throw refusal(403, "PERMISSION_DENIED", "Only an admin can run a pipeline as another user.");
    return { sent, spec: expand(this.workspace, id, sent, caller.name), runAs, parameters };
  }

  #requireFreeName(name: string): void {
    if (!this.all().some(({ spec }) => spec.name === name)) return;
    const message =
      `The pipeline name '${name}' is already used by another pipeline. This check can be skipped by setting ` +
      "`allow_duplicate_names = true` in the request.";
    throw this.switches.takenPipelineNameIs409 ? refusal(409, "RESOURCE_CONFLICT", message) : invalidParameter(message);
  }
}

export const pipelinesOf = perWorkspace((workspace) => new Pipelines(workspace));
