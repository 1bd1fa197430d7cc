import _ from "lodash";
import type { Kernel } from "../kernel/kernel";
import { isWire, mergePatch, type Wire } from "../kernel/wire";
import { refused } from "./envelope";
import { type GroupFields, readChanges, readGroup, type RollRequest, type Task } from "./fields";
import { Roll } from "./roll";
import type { Settings } from "./settings";
import { isStateful, type StatefulResource } from "./stateful";
import { checkTasks, isOneOff, nextRun, numbersSetBy, resized, type Size } from "./tasks";

export interface Instance {
  readonly id: string;
  readonly launchedAt: number;
  /** The group's launch specification when the instance was launched. */
  launchSpecification: GroupFields["compute"]["launchSpecification"];
}

export interface LogEntry {
  readonly time: number;
  readonly severity: "INFO" | "ERROR";
  readonly message: string;
}

/** One Elastigroup. `catchUp` runs, in order, the tasks and batches that have become due since the last read. */
export class Group {
  readonly id: string;
  readonly createdAt: number;
  readonly rolls: Roll[] = [];
  readonly log: LogEntry[] = [];
  fields: GroupFields;
  instances: Instance[] = [];
  /** The stateful instances that a lower target has paused. */
  readonly paused: Instance[] = [];
  leftBehind: StatefulResource[] = [];
  /** The target that the load asks for. An autoscaler or a policy goes back to it after every update. */
  demand: number | undefined;
  updatedAt: number;
  /** Why the next batch of a roll fails. */
  failure: string | undefined;
  #time: number;

  constructor(
    private readonly kernel: Kernel,
    private readonly settings: Settings,
    readonly accountId: string,
    sent: unknown,
  ) {
    this.fields = this.#checked(sent);
    this.id = `sig-${kernel.ids.hex(8)}`;
    this.createdAt = this.updatedAt = this.#time = kernel.clock.now();
    this.#scale();
  }

  get name(): string {
    return this.fields.name;
  }

  get size(): Size {
    return _.pick(this.fields.capacity, "minimum", "target", "maximum");
  }

  get hasEcs(): boolean {
    return !_.isEmpty(_.get(this.fields as Wire, "thirdPartiesIntegration.ecs"));
  }

  catchUp(): this {
    const now = this.kernel.clock.now();
    for (;;) {
      const roll = this.#runningRoll;
      const batchEnd = roll ? roll.updatedAt + this.settings.durations.spotRollBatch : Infinity;
      const runs = this.#enabledTasks.map((task) => ({ task, time: nextRun(task, this.#time) }));
      const next = Math.min(batchEnd, ...runs.map(({ time }) => time));
      if (next > now) break;
      this.#time = next;
      if (roll && batchEnd === next) this.#endBatch(roll);
      for (const { task, time } of runs) if (time === next) this.#run(task);
    }
    this.#time = now;
    return this;
  }

  isUp({ launchedAt }: Instance): boolean {
    return this.#time >= launchedAt + this.settings.durations.spotInstanceLaunch;
  }

  update(sent: unknown, { autoApplyTags = false, shouldResumeStateful = false } = {}): void {
    const { spotEmptyListIgnored, spotCapacityClamped } = this.settings.switches;
    const changes = readChanges(sent, spotEmptyListIgnored);
    if (this.#runningRoll) throw refused("GENERAL_ERROR", "The group cannot be updated during a deployment");
    if (spotCapacityClamped && isWire(changes.capacity)) changes.capacity = resized(this.size, changes.capacity);
    this.fields = this.#checked(mergePatch(this.fields, changes));
    this.updatedAt = this.#time;
    const { tags } = this.fields.compute.launchSpecification;
    for (const instance of autoApplyTags ? this.instances : []) {
      instance.launchSpecification = { ...instance.launchSpecification, tags };
    }
    this.#scale(shouldResumeStateful);
    this.followDemand();
  }

  resize(set: Partial<Size>, resumes = false): void {
    Object.assign(this.fields.capacity, resized(this.size, set));
    this.#scale(resumes);
  }

  followDemand(): void {
    const integrations = _.values((this.fields as Wire).thirdPartiesIntegration as Wire | undefined);
    const { up = [], down = [], target = [] } = this.fields.scaling ?? {};
    const scalesItself =
      integrations.some((each) => _.isMatch(each as Wire, { autoScale: { isEnabled: true } })) ||
      [...up, ...down, ...target].some((policy: Wire) => policy.isEnabled !== false);
    if (scalesItself && this.demand !== undefined) this.resize({ target: this.demand });
  }

  startRoll(request: RollRequest, { isOfCluster = false } = {}): Roll {
    if (isStateful(this.fields)) throw refused("GENERAL_ERROR", "A stateful group cannot be deployed");
    if (isOfCluster && !this.hasEcs) throw refused("GENERAL_ERROR", "The group has no ECS integration");
    if (this.#runningRoll || this.#hasFailedRoll) {
      throw refused("DEPLOYMENT_ALREADY_IN_PROGRESS", "Two deployments of a group cannot run at the same time");
    }
    if (this.instances.length === 0) throw refused("GENERAL_ERROR", "The group has no active instances");
    if (this.instances.filter((instance) => this.isUp(instance)).length < this.size.minimum) {
      throw refused("CANT_ROLL_CAPACITY_BELOW_MINIMUM", "The group's capacity is below its minimum");
    }
    const id = `${isOfCluster ? "scr" : "sbgd"}-${this.kernel.ids.hex(8)}`;
    const roll = new Roll(id, request, _.map(this.instances, "id"), this.#time, isOfCluster);
    this.rolls.push(roll);
    this.log.push({ time: this.#time, severity: "INFO", message: `Deployment ${roll.id} started` });
    return roll;
  }

  stopRoll(roll: Roll): void {
    if (!roll.isRunning && !this.#blocks(roll)) throw refused("GENERAL_ERROR", "The deployment has ended");
    roll.status = "stopped";
    roll.updatedAt = this.#time;
    this.#scale();
  }

  get #runningRoll(): Roll | undefined {
    return this.rolls.find(({ isRunning }) => isRunning);
  }

  get #hasFailedRoll(): boolean {
    return this.rolls.some((roll) => this.#blocks(roll));
  }

  #blocks({ status, isOfCluster }: Roll): boolean {
    return status === "failed" && (!isOfCluster || this.settings.switches.spotFailedClusterRollBlocks);
  }

  get #enabledTasks(): Task[] {
    const byDefault = !this.settings.switches.spotTasksOffByDefault;
    return this.fields.scheduling?.tasks?.filter(({ isEnabled = byDefault }) => isEnabled) ?? [];
  }

  #checked(sent: unknown): GroupFields {
    const fields = readGroup(_.cloneDeep(sent as Wire), this.settings.switches.spotNewerFields);
    checkTasks(fields.scheduling?.tasks ?? [], this.settings.switches.spotCronListsRefused);
    return fields;
  }

  #run(task: Task): void {
    if (isOneOff(task)) _.pull(this.fields.scheduling?.tasks ?? [], task);
    if (this.#runningRoll) return;
    if (task.taskType === "backup_ami" && this.instances.length > 0) {
      this.fields.compute.launchSpecification.imageId = `ami-${this.kernel.ids.hex(17)}`;
    }
    if (task.taskType === "roll" || task.taskType === "clusterRoll") {
      const request = { batchSizePercentage: task.batchSizePercentage || 100, gracePeriod: 300 };
      // A roll that cannot start is skipped.
      _.attempt(() => this.startRoll(request, { isOfCluster: task.taskType === "clusterRoll" }));
    }
    this.resize(numbersSetBy(task, this.size), task.taskType === "statefulUpdateCapacity");
  }

  #endBatch(roll: Roll): void {
    const old = roll.batches[roll.batchesDone] ?? [];
    roll.updatedAt = this.#time;
    if (this.failure !== undefined) {
      roll.status = "failed";
      this.log.push({ time: this.#time, severity: "ERROR", message: `Deployment ${roll.id} failed: ${this.failure}` });
      this.failure = undefined;
      return;
    }
    const launchedAt = this.#time - this.settings.durations.spotInstanceLaunch;
    this.instances = this.instances.map((each) => (old.includes(each.id) ? { ...this.#launch(), launchedAt } : each));
    roll.status = ++roll.batchesDone < roll.batches.length ? "in_progress" : "finished";
  }

  #scale(resumes = false): void {
    const { target } = this.size;
    while (this.instances.length < target)
      this.instances.push((resumes ? this.paused.pop() : undefined) ?? this.#launch());
    // A failed roll holds every instance until it is stopped.
    if (this.#hasFailedRoll) return;
    const surplus = this.instances.splice(0, this.instances.length - target);
    if (isStateful(this.fields)) this.paused.push(...surplus);
  }

  #launch(): Instance {
    const launchSpecification = _.cloneDeep(this.fields.compute.launchSpecification);
    return { id: `i-${this.kernel.ids.hex(17)}`, launchedAt: this.#time, launchSpecification };
  }
}
