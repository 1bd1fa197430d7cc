// The resource makes no object. It owns the lists whose labels it declares, and the switch while it declares `enabled`.
import { randomBytes } from "node:crypto";
import { omit, union, uniqBy } from "lodash";
import { IpAccessApi, type IpState } from "../../api/ip-access/client";
import type { ListFields } from "../../api/ip-access/lists";
import type { JsonObject } from "../../diff";
import { listed } from "../../resources/core";
import {
  IP_ACCESS,
  type IpAccessDeclaration,
  ipAccessDefinition,
  SWITCHED_ON,
  THE_SWITCH,
  WAS_ENABLED,
} from "../../resources/ip-access/ip-access";
import { TEMPORARY_LABEL } from "../../resources/ip-access/lists";
import type { Handler, Step } from "../handler";
import { Unchanged } from "../lifecycle/failure";
import { inWorkspaceOrAccount } from "../scopes";
import { warnIfDeclaredTwice } from "../declared-twice";
import { converge, type Wanted } from "./converge";
import { differs, isTemporary } from "./plan";
import { isEnforced } from "./switch-on";

type IpStep = Step<IpAccessDeclaration, IpAccessApi>;

/** The task with which a refresh that finds a temporary list brings on an update. */
const CLEAR_TEMPORARY = "remove a temporary list";

export const ipAccess: Handler<IpAccessDeclaration, IpAccessApi, IpState> = {
  definition: ipAccessDefinition,
  scope: inWorkspaceOrAccount((http, account) => new IpAccessApi(http, account)),

  read: (step) =>
    inTurn(step, (live) => {
      if (step.phase === "read" || step.phase === "adopt") noteTemporary(step, live);
      return { value: valueOf(live), raw: live, outputs: rememberSwitch(step, live) };
    }),

  create: (step) =>
    inTurn(step, async (live) => {
      const id = `ip-access/${randomBytes(4).toString("hex")}`;
      const outputs = rememberSwitch(step, live);
      try {
        await write(step, live, { lists: listsIn(step.declared), dropped: [], isOn: step.args.enabled });
      } catch (error) {
        // A create that changed nothing has taken nothing over, so a destroy must not remove the lists that it named.
        if (!(error instanceof Unchanged)) step.made(id, outputs);
        throw error;
      }
      return { id, outputs };
    }),

  update: (step) =>
    inTurn(step, async (live) => {
      const { args, edits, target } = step;
      step.remember(step.live.outputs ?? {});
      const lists = listsIn(target).filter(({ label }) => labelsOf(args).includes(label));
      const removed = edits.flatMap(({ path: [, label, field], value }) =>
        label !== undefined && field === undefined && value === undefined ? [label] : [],
      );
      const wanted = { lists, dropped: unclaimed(step, removed) };

      const isSwitchOwned = args.enabled !== undefined;
      if (isSwitchOwned)
        await write(step, live, { ...wanted, isOn: step.ignores("enabled") ? undefined : args.enabled });
      else await writeAndRestoreSwitch(step, live, wanted);
      step.tasks.delete(CLEAR_TEMPORARY);
      return {
        outputs: isSwitchOwned ? {} : { [WAS_ENABLED]: undefined },
        // A switch that goes back keeps a value, and a list that another resource declares stays.
        settled: edits.filter(({ value }) => value === undefined),
      };
    }),

  delete: (step) =>
    inTurn(step, async (live) => {
      const dropped = unclaimed(step, union(labelsOf(step.args), step.pendingIn("lists")));
      await writeAndRestoreSwitch(step, live, { lists: [], dropped });
    }),
};

/** The resources of a deploy take turns, so that none plans from what another is changing, or sees its temporary list. */
function inTurn<T>({ runtime, api }: IpStep, work: (live: IpState) => T | Promise<T>): Promise<T> {
  return runtime.inTurn([IP_ACCESS, api.origin], async () => work(await api.read()));
}

async function write(step: IpStep, live: IpState, wanted: Wanted): Promise<void> {
  if (wanted.isOn === false && step.claimedByOthers(IP_ACCESS, SWITCHED_ON, { inProgram: true }).length > 0) {
    throw new Unchanged(
      "wrote nothing, as it would switch IP lists off while another IpAccess of this program has enabled: true. " +
        "Declare enabled in one of them.",
    );
  }
  const after = await converge(step.api, live, wanted);
  const rewritten = wanted.lists.filter((to) =>
    live.lists.some((from) => from.label === to.label && differs(from, to)),
  );
  const paths = rewritten.map(({ label }) => ({ path: ["lists", label] }));
  warnIfDeclaredTwice(step, { parent: IP_ACCESS, at: ["lists"] }, paths);
  if (live.lists.some(isTemporary)) {
    const switchedOff = live.isOn && !after.isOn ? " IP lists are off." : "";
    step.warn(`removed the temporary list "${TEMPORARY_LABEL}", which an unfinished deploy had left.${switchedOff}`);
  }
  const isSwitchDeclared = step.args.enabled !== undefined || step.isClaimed(IP_ACCESS, THE_SWITCH);
  if (step.phase === "create" && wanted.lists.length > 0 && !after.isOn && !isSwitchDeclared)
    step.warn("has lists that are not enforced while IP lists are switched off. To enforce them, set enabled: true.");
}

/** For a resource that does not declare the switch, or is removed: puts the switch back, if the resource ever had it. */
async function writeAndRestoreSwitch(step: IpStep, live: IpState, wanted: Wanted): Promise<void> {
  const wasOn = step.outputs[WAS_ENABLED] as boolean | undefined;
  if (wasOn === undefined || wasOn === (isEnforced(live) ?? false)) return write(step, live, wanted);
  if (step.isClaimed(IP_ACCESS, THE_SWITCH)) {
    step.warn(
      `leaves the switch of IP lists to the resource that now declares it. Before this one did, they were ` +
        `${wasOn ? "on" : "off"}, which the other will not put back.`,
    );
    return write(step, live, wanted);
  }
  try {
    await write(step, live, { ...wanted, isOn: wasOn });
    if (!wasOn) nameUnenforced(step, live, wanted);
  } catch (error) {
    // If lists cannot safely go on again, the resource could otherwise never be removed.
    if (!wasOn || !(error instanceof Unchanged)) throw error;
    await write(step, await step.api.read(), wanted);
    step.warn(
      "leaves IP lists off, though they were on before it declared enabled. Switching them on again could have shut " +
        `out the one who deploys. ${error.cause instanceof Error ? error.cause.message : error.message}`,
    );
  }
}

/** Others' lists may have come to rely on the switch since this resource turned it on. */
function nameUnenforced(step: IpStep, { lists }: IpState, wanted: Wanted): void {
  const own = [...wanted.lists.map(({ label }) => label), ...wanted.dropped];
  const others = lists.filter(({ label, enabled }) => enabled && !own.includes(label));
  if (others.length === 0) return;
  step.warn(
    `switched IP lists off, as they were before it declared enabled. These lists are no longer enforced: ` +
      `${listed(others.map(({ label }) => JSON.stringify(label)))}. To enforce them, set enabled: true on an IpAccess.`,
  );
}

/** The outputs that keep what the switch was when it was first declared. One that was never set counts as off. */
function rememberSwitch({ args, outputs }: IpStep, live: IpState): JsonObject {
  return args.enabled === undefined ? {} : { [WAS_ENABLED]: outputs[WAS_ENABLED] ?? isEnforced(live) ?? false };
}

function noteTemporary(step: IpStep, { lists }: IpState): void {
  step.tasks.delete(CLEAR_TEMPORARY);
  if (!lists.some(isTemporary)) return;
  step.tasks.add(CLEAR_TEMPORARY);
  step.warn(
    `found the temporary list "${TEMPORARY_LABEL}", which covers every address. A deploy left it while switching IP ` +
      `lists on, and the next one removes it.`,
  );
}

function valueOf(live: IpState): JsonObject {
  const lists = uniqBy(live.lists, "label").map((list) => ({
    ...omit(list, "id"),
    ipAddresses: [...list.ipAddresses],
  }));
  return { enabled: isEnforced(live), lists };
}

function listsIn(document: JsonObject): ListFields[] {
  return (document.lists ?? []) as unknown as ListFields[];
}

function labelsOf({ lists = [] }: IpAccessDeclaration): string[] {
  return lists.map(({ label }) => label);
}

/** Another resource may have declared a label while this one waited for its turn. */
function unclaimed(step: IpStep, labels: readonly string[]): string[] {
  return labels.filter((label) => !step.isClaimed(IP_ACCESS, label));
}
