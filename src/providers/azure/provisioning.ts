import { ServiceError } from "../../api/errors";
import { retryAnyFailure } from "../../api/retry";
import { waitFor } from "../../api/wait";
import { type ArmOperation, hasEnded, hasFailed } from "../../api/azure/operations";
import { type ArmResource, type ArmResources, isBusy } from "../../api/azure/resources";
import { type CreateStep, Stale, type Step } from "../handler";
import { messageOf } from "../lifecycle/failure";

type Waiter = Pick<Step<unknown, ArmResources>, "api" | "wait">;

/** ARM's work takes minutes, and it counts every read against the subscription's limit. */
const PACE = { slowerBy: 10 };
const CLEAN_UP_MS = 30 * 60_000;
const UNCONFIRMED = "a write that Azure did not confirm";

/** The resource once no work is going on in it, or `undefined` if it is gone. Until then reads lack some fields. */
export function settled({ api, wait }: Waiter, id: string): Promise<ArmResource | undefined> {
  return wait(async () => {
    const resource = await api.get(id);
    const status = resource?.properties.provisioningState;
    return status === undefined || hasEnded(status) ? { done: resource } : { status };
  }, PACE);
}

/**
 * Makes a resource. A failure removes what there is of it, since a workspace's stored id is not complete before it stands.
 * If that fails too, and the ARM id is all of the stored id, state keeps the resource for the next deploy.
 */
export async function provision<Args>(
  step: CreateStep<Args, ArmResources>,
  id: string,
  body: object,
  { isWholeId, ...cleanUp }: { readonly force?: boolean; readonly isWholeId?: boolean } = {},
): Promise<ArmResource> {
  let operation: ArmOperation | undefined;
  await step.once(async () => {
    operation = await step.api.create(id, body).catch((error: unknown) => {
      if (!(error instanceof ServiceError) || error.code !== "ResourceGroupNotFound") throw error;
      throw new Error(`${error.message} Make it first, and take resourceGroupName from that resource's output.`);
    });
    return id;
  });

  try {
    return await retryAnyFailure(step.runtime, () => resultOf(step, id, operation));
  } catch (error) {
    // The step's own time may be what ran out.
    const deadline = step.runtime.clock.now() + CLEAN_UP_MS;
    const wait: Waiter["wait"] = (poll, options) => waitFor(step.runtime, poll, { ...options, deadline });
    const outcome = await retryAnyFailure(step.runtime, () => unprovision({ api: step.api, wait }, id, cleanUp)).then(
      () => "What Azure had made of it is removed.",
      (second: unknown) => {
        if (isWholeId) step.making(id);
        const advice = isWholeId ? "Deploy again." : 'Delete it in Azure or, if it came up, set ifExists: "adopt".';
        return `Removing ${id} failed as well (${messageOf(second)}). ${advice}`;
      },
    );
    throw new Error(`${messageOf(error).replace(/\.?$/, ".")} ${outcome}`, { cause: error });
  }
}

/** Sends a write that was worked out from a read, and gives the resource as it then is. */
export async function reprovision<Args>(
  step: Step<Args, ArmResources>,
  id: string,
  write: () => Promise<ArmOperation>,
): Promise<ArmResource> {
  const operation = await write().catch((error: unknown) => {
    if (!isBusy(error)) throw error;
    // The work in the way may be this very write, retried after a lost answer, and may yet fail.
    step.tasks.add(UNCONFIRMED);
    throw new Stale(messageOf(error));
  });
  return resultOf(step, id, operation);
}

/** Whether the last write failed. Reads may show its values all the same, so only another write can fix that. */
export function needsRepair<Args>({ tasks }: Step<Args, ArmResources>, { properties }: ArmResource): boolean {
  tasks.delete(UNCONFIRMED);
  return hasFailed(properties.provisioningState);
}

export async function unprovision(step: Waiter, id: string, options?: { readonly force?: boolean }): Promise<void> {
  const operation = await step.api.remove(id, options);
  if (operation) await step.wait(operation, PACE);
}

async function resultOf(step: Waiter, id: string, operation: ArmOperation | undefined): Promise<ArmResource> {
  if (operation) await step.wait(operation, PACE);
  const resource = await settled(step, id);
  if (!resource) throw new Error(`${id} was deleted while Azure worked on it.`);
  const state = resource.properties.provisioningState;
  if (hasFailed(state))
    throw new Error(`Azure left it in the state ${state}. The activity log of ${id} has the reason.`);
  return resource;
}
