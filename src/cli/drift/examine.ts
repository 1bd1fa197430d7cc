import type { Runtime } from "../../api/runtime";
import type { JsonObject } from "../../diff";
import { Deployment } from "../../providers/lifecycle/deployment";
import { FINISH, messageOf, Refusal } from "../../providers/lifecycle/failure";
import { inspect, type Inspection, storedOperation } from "../../providers/lifecycle/inspect";
import type { Operation } from "../../providers/lifecycle/operation";
import { handlerOf } from "../../providers/registry";
import { nameIn, TYPE_PREFIX } from "../../resources/core";
import type { StackResource } from "../pulumi-cli";
import { Masking } from "./masking";
import type { Finding, Report } from "./report";

/** Reads the object of each of this library's resources. One that cannot be read does not stop the others. */
export async function examine(
  runtime: Runtime,
  stack: readonly StackResource[],
  onProgress: (done: number, total: number) => void = () => undefined,
): Promise<Report> {
  const deployment = new Deployment(runtime, () => Promise.resolve());
  const ours = stack
    .filter(({ type, delete: isReplaced }) => type.startsWith(TYPE_PREFIX) && !isReplaced)
    .map(({ urn, type: token, id = "", outputs }) => {
      const type = token.slice(TYPE_PREFIX.length);
      return {
        urn,
        type,
        name: nameIn(urn),
        id,
        op: storedOperation(deployment, handlerOf(type), id, outputs as JsonObject),
      };
    });

  // The reads start together, so that they share lists. The rate limits hold them back.
  let done = 0;
  const outcomes = await Promise.all(
    ours.map(({ op, id }) =>
      inspect(op, id)
        .catch((error: unknown) => new Error(`${error instanceof Refusal ? "It " : ""}${messageOf(error)}`))
        .finally(() => onProgress(++done, ours.length)),
    ),
  );

  const told = new Set<string>();
  const resources = ours.map(({ op, ...resource }, index) => {
    const outcome = outcomes[index] as Inspection | Error;
    const findings: Finding[] =
      outcome instanceof Error
        ? [{ kind: "error", message: op.secrets.scrub(outcome.message) }]
        : findingsOf(op, outcome, told);
    return { ...resource, findings };
  });
  return { examined: ours.length, resources: resources.filter(({ findings }) => findings.length > 0) };
}

/** `told` holds the additions that are reported already, as each resource that shares a parent sees the same ones. */
function findingsOf(
  op: Operation,
  { isGone, differences, additions, tasks }: Inspection,
  told: Set<string>,
): Finding[] {
  if (isGone) return [{ kind: "gone" }];
  const masking = new Masking(op.secrets);
  const isNews = ({ parent, path }: Inspection["additions"][number]): boolean => {
    const key = JSON.stringify([parent, path]);
    return parent === undefined || (!told.has(key) && Boolean(told.add(key)));
  };
  return [
    ...differences.map(({ path, declared, live, effect, cause }): Finding => ({
      kind: cause === "declared" ? "deferred" : "drift",
      path: masking.path(path),
      declared: masking.value(path, declared),
      live: masking.value(path, live),
      effect,
    })),
    ...additions.filter(isNews).map(({ path, live }): Finding => ({
      kind: "added",
      path: masking.path(path),
      live: masking.value(path, live),
    })),
    ...tasks.map((task): Finding => ({
      kind: "deferred",
      message: task === FINISH ? "The last deploy failed on it." : `Work is left: ${op.secrets.scrub(task)}.`,
    })),
  ];
}
