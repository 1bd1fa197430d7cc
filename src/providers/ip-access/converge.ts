// Brings IP lists and their switch to what is wanted, without shutting out the caller at any write. The API does not tell
// the caller's address, so this leans on the service's guard, which refuses a create or an update that would shut it out.
import type { IpAccessApi, IpState } from "../../api/ip-access/client";
import { isOverQuota } from "../../api/ip-access/lists";
import { EVERY_ADDRESS, TEMPORARY_LABEL } from "../../resources/ip-access/lists";
import { messageOf, Refusal, Unchanged } from "../lifecycle/failure";
import { isTemporary, plan, type WantedLists } from "./plan";
import { clearTemporary, isEnforced, switchOn } from "./switch-on";
import { Declined, Writer } from "./writer";

export interface Wanted extends WantedLists {
  /** Absent if the switch is to be left alone. */
  readonly isOn?: boolean;
}

/** Gives the lists and the switch as they then are. `before` must be fresh. */
export async function converge(api: IpAccessApi, before: IpState, wanted: Wanted): Promise<IpState> {
  const labels = [...wanted.lists.map(({ label }) => label), ...wanted.dropped];
  refuseRepeatedLabels(before, labels);
  const writer = new Writer(api, before);
  try {
    await bringAbout(writer, wanted);
    return writer;
  } catch (error) {
    await clearAfter(error, writer);
    if (!(error instanceof Declined || error instanceof Refusal)) throw error;

    const lists = before.lists.filter(({ label }) => labels.includes(label));
    const dropped = labels.filter((label) => !lists.some((list) => list.label === label));
    // A switch that was never set, and is still off, is not written.
    const isOn = isEnforced(before) ?? (writer.isOn ? false : undefined);
    try {
      await bringAbout(writer, { lists, dropped, isOn });
    } catch (second) {
      await clearAfter(error, writer);
      throw new Refusal(`${explain(error)} Putting the lists back as they were failed: ${messageOf(second)}`);
    }
    throw new Unchanged(`${explain(error)} The lists are as they were.`, { cause: error });
  }
}

async function bringAbout(writer: Writer, wanted: Wanted): Promise<void> {
  await clearTemporary(writer);
  if (wanted.isOn === false && writer.isOn !== false) await writer.setSwitch(false);

  if (writer.isOn) {
    for (const stage of plan(writer.lists, wanted)) await writer.writeAll(stage);
  } else if (wanted.isOn) {
    await switchOn(writer, wanted);
  } else {
    // Nothing is enforced, so any order will do, and a list that is to go need not be disabled.
    const declined = await writer.writeWhatIsAccepted(plan(writer.lists, wanted).flat());
    const needed = declined.find(({ write }) => !wanted.dropped.includes(write.to.label));
    if (needed) throw needed;
  }
  await writer.remove(({ label }) => wanted.dropped.includes(label));
}

/** No failure may leave a temporary list behind in silence. */
async function clearAfter(error: unknown, writer: Writer): Promise<void> {
  if (!writer.mayHoldTemporary) return;
  try {
    await writer.readListsAgain();
    await clearTemporary(writer);
  } catch (second) {
    const message =
      `${explain(error)} The temporary list "${TEMPORARY_LABEL}", which covers every address, may be left behind, as ` +
      `removing it failed too: ${messageOf(second)} Deploy again, which removes it.`;
    throw error instanceof Declined || error instanceof Refusal ? new Refusal(message) : new Error(message);
  }
}

function refuseRepeatedLabels({ lists }: IpState, labels: readonly string[]): void {
  for (const label of labels) {
    const ids = lists.filter((list) => list.label === label).map(({ id }) => id);
    if (ids.length < 2) continue;
    throw new Unchanged(
      `wrote nothing, as several lists have the label ${JSON.stringify(label)} (${ids.join(", ")}), and it cannot tell ` +
        `which is its own. Give the others another label, and deploy again.`,
    );
  }
}

function explain(error: unknown): string {
  if (!(error instanceof Declined)) return messageOf(error);
  const { write, answer } = error;
  const said = `The service said: ${answer.detail.replace(/\.?$/, ".")}`;
  if (isOverQuota(answer)) {
    return (
      `has no room among the 1,000 values that all lists share, others' and disabled ones included. ${said} Switching ` +
      `lists on takes ${EVERY_ADDRESS.length} more, and new values come before old ones go, so make room in a deploy of its own.`
    );
  }
  const verb = write.to.enabled ? "writing" : "removing";
  const cause = isTemporary(write.to) ? "switching IP lists on" : `${verb} the list ${JSON.stringify(write.to.label)}`;
  return (
    `was refused, as ${cause} would shut out the address that this deploy comes from. ${said} Keep that address in an ` +
    `allow list and out of every block list, or deploy from one that is.`
  );
}
