import { z } from "zod";
import { readErrorBody } from "../errors";
import type { Answer } from "../exchange";
import type { Http } from "../http";
import type { PollResult } from "../wait";

/** Work that ARM has accepted. Each call is one poll of it, and throws if it has failed. */
export type ArmOperation = () => Promise<PollResult<undefined>>;

/** So that a far-off `Retry-After` cannot carry a wait much past its deadline. */
const LONGEST_PAUSE_SECONDS = 60;

const Progress = z.looseObject({ status: z.string() });

export function hasFailed(state: string): boolean {
  return /^(failed|cancell?ed)$/i.test(state);
}

/** Any state that ARM does not name as an end means that work is going on. */
export function hasEnded(state: string): boolean {
  return hasFailed(state) || /^succeeded$/i.test(state);
}

/** Follows the answer to a write. One with no polling header is over, as far as anything but the resource can tell. */
export function operationOf(http: Http, accepted: Answer): ArmOperation {
  const statusLink = accepted.headers.get("azure-asyncoperation");
  const link = statusLink ?? (accepted.status === 200 ? null : accepted.headers.get("location"));
  let last = accepted;

  return async () => {
    if (link === null) return { done: undefined };
    const asked = Number(last.headers.get("retry-after"));
    if (asked > 0) await http.runtime.clock.sleep(Math.min(asked, LONGEST_PAUSE_SECONDS) * 1000);
    last = await http.send({ method: "GET", path: http.pathOf(link), urgent: true });
    if (statusLink === null) return last.status === 202 ? { status: "Accepted" } : { done: undefined };

    // The code of a status answer is 200 or 202 whatever has happened.
    const status = Progress.safeParse(last.body).data?.status ?? "Accepted";
    if (!hasFailed(status)) return hasEnded(status) ? { done: undefined } : { status };
    const { codes, detail } = readErrorBody(last.body, "");
    throw new Error(`Azure's operation ended as ${[status, ...codes].join(", ")}: ${detail || "no reason given"}`);
  };
}
