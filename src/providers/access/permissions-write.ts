import {
  type Grant,
  isUnknownPrincipal,
  type PermissionsApi,
  type PermissionObject,
} from "../../api/access/permissions";
import { ServiceError } from "../../api/errors";
import type { PollResult } from "../../api/wait";
import { OWNER } from "../../resources/access/permissions-levels";
import type { Step } from "../handler";
import { messageOf } from "../lifecycle/failure";
import { byPrincipal, type Changes, type ProtectedGrants } from "./protected-grants";

/** For how long a write may be missing from reads before it counts as lost. */
const READ_LAG_MS = 10_000;
const MAX_WRITES = 5;
/** For how long a new principal may be unknown to the service. */
const PRINCIPAL_LAG_MS = 120_000;

/** The grants of one object, as all resources of a deploy share them. The service has no guard against two writers. */
export class GrantList {
  /** What this deploy has written. A later read may still lack it, and a `PUT` made from that read would undo it. */
  private written: Changes = new Map();

  constructor(
    private readonly api: PermissionsApi,
    readonly object: PermissionObject,
  ) {}

  /** Makes the changes, and waits until a read shows them. Says whether the object was there. */
  async change(
    step: Pick<Step<unknown, unknown>, "wait" | "runtime">,
    protectedGrants: ProtectedGrants,
    own: Changes,
  ): Promise<boolean> {
    const { clock } = step.runtime;
    const changes = new Map([...this.written, ...own]);
    const start = clock.now();
    const sentAt: number[] = [];
    const showsAt = (): number => (sentAt.at(-1) ?? -Infinity) + READ_LAG_MS;

    const poll = async (): Promise<PollResult<boolean>> => {
      const live = await this.api.read(this.object);
      if (!live) return { done: false };
      const write = writeFor(protectedGrants, live.direct, await protectedGrants.after(live, changes));
      if (!write) return { done: true };
      const waiting = { status: "waiting for the grants to show" };
      if (clock.now() < showsAt()) return waiting;
      if (sentAt.length === MAX_WRITES)
        throw new Error(
          `the workspace took the grants ${MAX_WRITES} times and did not keep them. Check that nothing else rewrites them, and deploy again.`,
        );
      if (write.method === "PUT" && !(await this.hasOwner(write.grants))) return { done: false };
      try {
        if (!(await this.api.write(write.method, this.object, write.grants))) return { done: false };
      } catch (error) {
        if (!(error instanceof ServiceError) || error.status >= 500) sentAt.push(clock.now());
        if (!isUnknownPrincipal(error)) throw error;
        if (clock.now() < start + PRINCIPAL_LAG_MS) return { status: "waiting for a principal to be known" };
        throw new Error(
          `${messageOf(error)} Check the name, that it is in the field for its kind, and that the principal is assigned to this workspace.`,
          {
            cause: error,
          },
        );
      }
      sentAt.push(clock.now());
      return waiting;
    };

    const isThere = await step.wait(poll, { slowerBy: 5 }).catch(async (error: unknown) => {
      // The next deploy must not plan from a read that lacks a write of this one.
      await clock.sleep(Math.max(0, showsAt() - clock.now()));
      throw error;
    });
    this.written = changes;
    return isThere;
  }

  /** Throws if a live job or pipeline has none. To make the caller its owner would have it run with the caller's rights. */
  private async hasOwner(grants: readonly Grant[]): Promise<boolean> {
    if (!["jobs", "pipelines"].includes(this.object.type) || grants.some(isOwner)) return true;
    if (await this.api.isRemnant(this.object)) return false;
    throw new Error(
      "its object has no owner, and no grant can be lowered or revoked until it has. Give a user or a service principal IS_OWNER.",
    );
  }
}

/** Only a `PUT` is sure to lower, revoke or hand over. It can also undo what others write meanwhile, so it is the last resort. */
function writeFor(
  protectedGrants: ProtectedGrants,
  before: readonly Grant[],
  after: Grant[],
): { method: "PUT" | "PATCH"; grants: Grant[] } | undefined {
  const [from, to] = [byPrincipal(before), byPrincipal(after)];
  if ([...from].some(([key, grant]) => protectedGrants.takesAway(grant, to.get(key))))
    return { method: "PUT", grants: after };
  const grants = [...to].flatMap(([key, grant]) =>
    from.get(key)?.permissionLevel === grant.permissionLevel ? [] : [grant],
  );
  if (grants.some(isOwner)) return { method: "PUT", grants: after };
  return grants.length > 0 ? { method: "PATCH", grants } : undefined;
}

function isOwner({ permissionLevel }: Grant): boolean {
  return permissionLevel === OWNER;
}
