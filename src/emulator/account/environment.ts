import type { AccountCall, Kernel } from "../kernel/kernel";
import { type Refusal, refusal, Reply } from "../kernel/reply";
import type { Handler } from "../kernel/router";
import type { Wire } from "../kernel/wire";
import type { NetworkFault } from "./configuration";
import { durations, switches } from "./settings";

/** The settings, cloud faults and errors that the configurations, workspaces and metastores of the account share. */
export class AccountEnvironment {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly durations: Readonly<typeof durations>;
  /** When a role starts to pass validation, by ARN. One that is not listed passes. */
  readonly rolesReadyAt = new Map<string, number>();
  /** By VPC. */
  readonly networkFaults = new Map<string, NetworkFault>();
  /** The states other than `available` in which endpoints end up, by their AWS id. */
  readonly endpointFinalStates = new Map<string, string>();
  deploymentPrefix: string | undefined;
  revertsUpdates = false;

  constructor(readonly kernel: Kernel) {
    this.switches = kernel.switches(switches);
    this.durations = kernel.durations(durations);
  }

  now(): number {
    return this.kernel.clock.now();
  }

  /** Adds a route given as `GET workspaces/:id`. */
  route(methodAndPath: string, handle: Handler<AccountCall>): void {
    this.kernel.accountRoute(methodAndPath.replace(" ", " /api/2.0/accounts/:accountId/"), (call) => {
      if (call.params.accountId === this.kernel.accountId && call.principal.isAdmin) return handle(call);
      throw this.refusal(403, "PERMISSION_DENIED", "This API is disabled for users without account admin status.");
    });
  }

  refusal(status: number, code: string, message: string): Refusal {
    return refusal(status, code, message, this.switches.accountErrorsAreText ? "text" : "standard");
  }

  malformed(message: string): Refusal {
    return this.refusal(400, "MALFORMED_REQUEST", message);
  }

  missing(what: string, id: string | undefined): Refusal {
    return this.refusal(404, "RESOURCE_DOES_NOT_EXIST", `${what} ${String(id)} does not exist.`);
  }

  deleted(view: Wire): Wire | Reply {
    return this.switches.accountDeleteAnswersNothing ? new Reply(200) : view;
  }

  requireFreeName(name: unknown, taken: unknown[]): void {
    if (!this.switches.accountNamesAreUnique || !taken.includes(name)) return;
    throw this.refusal(409, "RESOURCE_ALREADY_EXISTS", `The name ${String(name)} is in use.`);
  }

  /** The two calls that validate a role word their errors differently. */
  requireRole(arn: unknown, noun: "credential" | "credentials"): void {
    if (this.now() >= (this.rolesReadyAt.get(String(arn)) ?? 0)) return;
    const message = `Failed ${noun} validation checks: please use a valid cross account IAM role with permissions setup correctly.`;
    throw refusal(400, "MALFORMED_REQUEST", message, "text");
  }
}
