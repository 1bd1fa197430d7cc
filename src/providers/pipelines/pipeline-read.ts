import type { PipelineDetails } from "../../api/pipelines/pipelines";
import { compact, type JsonObject } from "../../diff";
import { fromWire } from "../../resources/core";
import { pipelineSettings } from "../../resources/pipelines/settings";
import { asSent } from "../compute/spec-read";
import { mergedByAlerts } from "./notifications";

const APPLICATION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** A pipeline as arguments would spell it. */
export function valueOf(details: PipelineDetails): JsonObject {
  const { spec, parameters } = details;
  const value = fromWire(pipelineSettings, { ...spec, parameters, run_as: identityOf(details) });
  const clusters = (value.clusters as JsonObject[] | undefined)?.map((cluster) => asSent(cluster, undefined, {}));
  const notifications = value.notifications && mergedByAlerts(value.notifications as JsonObject[]);
  return compact({ ...value, clusters, notifications });
}

/** A read may hide `run_as`. The name beside it always shows the identity, though not its kind. */
function identityOf({ run_as, run_as_user_name: name }: PipelineDetails): object | undefined {
  if (run_as !== undefined || name === undefined) return run_as;
  return APPLICATION_ID.test(name) ? { service_principal_name: name } : { user_name: name };
}

/** Whether someone chose the identity, so that an edit which left it out might reset it. */
export function hasChosenIdentity({ run_as, run_as_user_name, creator_user_name }: PipelineDetails): boolean {
  return run_as !== undefined || run_as_user_name !== creator_user_name;
}
