import _ from "lodash";
import { findOne } from "../kernel/lookup";
import type { Wire } from "../kernel/wire";
import type { Group } from "./group";
import type { CREATE_REFUSALS, Organisation } from "./organisation";
import type { RollStatus } from "./roll";
import type { StatefulResource } from "./stateful";
import type { Size } from "./tasks";

/** An Elastigroup as it is now, and what someone else can do to it. */
export interface ElastigroupHandle {
  readonly id: string;
  readonly name: string;
  readonly accountId: string;
  /** What is stored, without the defaults that a read adds. */
  readonly fields: Wire;
  readonly capacity: Size;
  /** Each instance's id, with the launch specification that it runs. */
  readonly instances: Wire[];
  /** The ids of the stateful instances that are paused. */
  readonly pausedInstances: string[];
  /** What stayed in AWS when the API deleted a stateful group. */
  readonly leftBehind: StatefulResource[];
  /** The status of each roll, of the group or of its ECS cluster, oldest first. */
  readonly rolls: RollStatus[];
  /** Updates the group as the API does: objects merge, lists are replaced, and `null` clears. */
  edit(changes: Wire): void;
  /** Moves the capacity as a scaling policy would. */
  scale(numbers: Partial<Size>): void;
  /** Sets the target that the load asks for. An enabled autoscaler or policy goes to it now, and after every update. */
  demand(target: number): void;
  startRoll(batchSizePercentage?: number): void;
  /** Starts a roll of the group's ECS cluster. */
  startClusterRoll(batchSizePercentage?: number): void;
  /** Stops the latest roll. */
  stopRoll(): void;
  /** Makes the next batch of a roll fail, with this reason in the group's log. */
  failRoll(reason?: string): void;
  delete(): void;
}

export interface SpotHandles {
  elastigroup(nameOrId: string): ElastigroupHandle;
  /** Those of every account. */
  elastigroups(): ElastigroupHandle[];
  /** Makes a group from the API's fields, by default in the default account. */
  addElastigroup(fields: Wire, accountId?: string): ElastigroupHandle;
  /** Adds an account to the Spot organisation, and gives its id. */
  addSpotAccount(): string;
  /** Allows so many calls in any 60 seconds to each of Spot's routes. */
  limitSpotCalls(perMinute: number): void;
  /** Refuses the next creates as too early, or as throttled by AWS. */
  refuseElastigroupCreates(reason: keyof typeof CREATE_REFUSALS, times?: number): void;
}

export function spotHandles(organisation: Organisation): SpotHandles {
  const handleOf = (group: Group): ElastigroupHandle => ({
    id: group.id,
    accountId: group.accountId,
    get name() {
      return group.name;
    },
    get fields() {
      return _.cloneDeep(group.catchUp().fields);
    },
    get capacity() {
      return group.catchUp().size;
    },
    get instances() {
      return group
        .catchUp()
        .instances.map(({ id, launchSpecification }) => ({ id, ..._.cloneDeep(launchSpecification) }));
    },
    get pausedInstances() {
      return _.map(group.catchUp().paused, "id");
    },
    get leftBehind() {
      return [...group.leftBehind];
    },
    get rolls() {
      return group.catchUp().rolls.map(({ status }) => status);
    },
    edit: (changes) => group.catchUp().update(changes),
    scale: (numbers) => group.catchUp().resize(numbers),
    startRoll: (batchSizePercentage = 50) => void group.catchUp().startRoll({ batchSizePercentage, gracePeriod: 300 }),
    startClusterRoll: (batchSizePercentage = 50) =>
      void group.catchUp().startRoll({ batchSizePercentage }, { isOfCluster: true }),
    demand(target) {
      group.catchUp().demand = target;
      group.followDemand();
    },
    stopRoll() {
      const roll = group.catchUp().rolls.at(-1);
      if (!roll) throw new Error(`The Elastigroup "${group.name}" has no roll to stop.`);
      group.stopRoll(roll);
    },
    failRoll(reason = "the new instances did not become healthy within the grace period") {
      group.catchUp().failure = reason;
    },
    delete: () => void organisation.groups.delete(group.id),
  });
  const elastigroups = (): ElastigroupHandle[] => [...organisation.groups.values()].map(handleOf);

  return {
    elastigroups,
    elastigroup: (nameOrId) => findOne("Elastigroup", elastigroups(), nameOrId),
    addElastigroup: (fields, accountId = organisation.accounts[0] ?? "") =>
      handleOf(organisation.create(accountId, fields)),
    addSpotAccount: () => organisation.addAccount(),
    limitSpotCalls(perMinute) {
      organisation.callsPerMinute = perMinute;
    },
    refuseElastigroupCreates(reason, times = 1) {
      organisation.createRefusal = { reason, times };
    },
  };
}
