import { existsSync, readFileSync } from "node:fs";
import type { EngineEvent, StepEventMetadata } from "@pulumi/pulumi/automation";
import _ from "lodash";

export type Step = "create" | "update" | "replace" | "delete" | "same";

/** By resource name; by `Type:name`, such as `Cluster:etl`, where two resources have one name. */
export type Steps = Record<string, Step>;

export interface Report {
  /** What happened to each resource, or in a preview would. For a refresh, "update" is drift and "delete" is gone. */
  readonly steps: Steps;
  /** `steps` without "same" and the stack itself. */
  readonly changes: Steps;
  readonly warnings: string[];
  readonly errors: string[];
  /** Lasting messages, and what the program or a provider printed. */
  readonly infos: string[];
  /** The ephemeral messages on a resource's row. */
  readonly statuses: string[];
}

export const STACK_TYPE = "pulumi:pulumi:Stack";

const STEPS: Readonly<Record<string, Step>> = {
  same: "same",
  create: "create",
  update: "update",
  delete: "delete",
  replace: "replace",
  "create-replacement": "replace",
};

export function readEvents(log: string): EngineEvent[] {
  if (!existsSync(log)) return [];
  // The part after the last line break is empty, or was cut short by a kill.
  const lines = readFileSync(log, "utf8").split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

/** The two names that a resource goes by in tests: `etl` and `Cluster:etl`. */
export function namesOf(urn: string): [name: string, qualified: string] {
  const [, , type, ...rest] = urn.split("::");
  const name = rest.join("::");
  return [name, `${type?.split(":").at(-1)}:${name}`];
}

export function report(events: readonly EngineEvent[]): Report {
  const planned: StepEventMetadata[] = [];
  const refreshed: StepEventMetadata[] = [];
  const refreshing = new Set<string>();
  for (const { resourcePreEvent: start, resOutputsEvent: end } of events) {
    if (start?.metadata.op === "refresh") refreshing.add(start.metadata.urn);
    else if (start) planned.push(start.metadata);
    // A refresh says what it found only when it ends.
    else if (end && refreshing.delete(end.metadata.urn)) refreshed.push(end.metadata);
  }
  const steps = planned.length > 0 ? planned : refreshed;

  const messages = events.flatMap((event) => event.diagnosticEvent ?? []);
  const [ephemeral, lasting] = _.partition(messages, "ephemeral");
  const texts = (found: typeof messages): string[] => found.map(({ message }) => message.trim()).filter(Boolean);
  return {
    steps: byName(steps, () => true),
    changes: byName(steps, isChange),
    warnings: texts(lasting.filter(({ severity }) => severity === "warning")),
    errors: texts(lasting.filter(({ severity }) => severity === "error")),
    infos: texts(lasting.filter(({ severity }) => severity.startsWith("info"))),
    statuses: texts(ephemeral),
  };
}

function isChange({ op, type }: StepEventMetadata): boolean {
  return op !== "same" && type !== STACK_TYPE;
}

function byName(all: readonly StepEventMetadata[], keep: (step: StepEventMetadata) => boolean): Steps {
  const steps = all.filter(({ op, type }) => op in STEPS && !type.startsWith("pulumi:providers:"));
  const uses = _.countBy(_.uniqBy(steps, "urn"), ({ urn }) => namesOf(urn)[0]);
  return Object.fromEntries(
    steps.filter(keep).map(({ urn, op }) => {
      const [name, qualified] = namesOf(urn);
      return [uses[name] === 1 ? name : qualified, STEPS[op] as Step];
    }),
  );
}
