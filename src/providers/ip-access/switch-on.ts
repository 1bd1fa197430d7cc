// Switching IP lists on is the one write that is needed and that the service does not guard. Its guard on the other writes
// may also sleep while lists are off, so their being accepted proves nothing. The switch is therefore turned only while
// the lists let in every address:
//
// 1. A temporary list allows all, and the resource's own block lists are disabled.
// 2. The allow lists are written, and the switch goes on. From here the guard is awake.
// 3. The block lists are written, and the temporary list is disabled and deleted.
//
// So an enabled temporary allow list always means that lists were off, and that switching them on was not finished.
import { isEqual, partition, sortBy } from "lodash";
import type { IpState } from "../../api/ip-access/client";
import { type IpList, wouldShutOut } from "../../api/ip-access/lists";
import { listed } from "../../resources/core";
import { EVERY_ADDRESS, TEMPORARY_LABEL } from "../../resources/ip-access/lists";
import { Refusal } from "../lifecycle/failure";
import { allows, blocks, disabling, isTemporary, plan, type WantedLists, type Write } from "./plan";
import type { Writer } from "./writer";

/** Whether the switch is on, and not just on the way there. */
export function isEnforced({ lists, isOn }: IpState): boolean | undefined {
  return isOn && !allowsAll(lists);
}

/** Switches lists on, and makes them what is wanted but for the deletes. After a failure, call `clearTemporary`. */
export async function switchOn(writer: Writer, wanted: WantedLists): Promise<void> {
  const labels = [...wanted.lists.map(({ label }) => label), ...wanted.dropped];
  const [ownBlocks, othersBlocks] = partition(writer.lists.filter(blocks), ({ label }) => labels.includes(label));
  if (othersBlocks.length > 0 && !(await isGuardAwake(writer))) throw besideBlockLists(othersBlocks);

  // With the guard awake, that these are accepted shows that the others' block lists do not hold the caller's address.
  await writer.writeAll([temporary("ALLOW"), ...ownBlocks.map(disabling)]);
  const stages = plan(writer.lists, wanted);
  await writer.writeAll(stages.flat().filter(({ to }) => allows(to)));

  const blocksIn = (lists: readonly IpList[]): IpList[] => sortBy(lists.filter(blocks), "id");
  await writer.confirm("prepared", ({ lists }) => allowsAll(lists) && isEqual(blocksIn(lists), blocksIn(othersBlocks)));
  await writer.setSwitch(true);
  for (const stage of stages) await writer.writeAll(stage.filter(({ to }) => !allows(to)));
  await writer.remove(isTemporary);
}

/** Takes back an unfinished switching on, of this deploy or of one that was killed, and removes its temporary lists. */
export async function clearTemporary(writer: Writer): Promise<void> {
  // The call that switches on may have landed without an answer, so this does not go by what the switch was last seen as.
  if (allowsAll(writer.lists)) await writer.setSwitch(false);
  await writer.remove(isTemporary);
}

/** Asks, while lists are off, for a list that blocks everyone. Only a guard that is awake refuses it. */
async function isGuardAwake(writer: Writer): Promise<boolean> {
  const [declined] = await writer.writeWhatIsAccepted([temporary("BLOCK")]);
  if (!declined) {
    await writer.remove(isTemporary);
    return false;
  }
  // A refusal for some other reason must not pass for the guard's.
  if (wouldShutOut(declined.answer) && /current IP/i.test(declined.answer.detail)) return true;
  throw declined;
}

function allowsAll(lists: readonly IpList[]): boolean {
  return lists.filter(isTemporary).some(allows);
}

function temporary(listType: string): Write {
  return { to: { label: TEMPORARY_LABEL, listType, ipAddresses: EVERY_ADDRESS, enabled: true } };
}

function besideBlockLists(lists: readonly IpList[]): Refusal {
  const labels = listed(lists.map(({ label }) => JSON.stringify(label)));
  return new Refusal(
    `did not switch IP lists on, as a block list that it does not declare (${labels}) may hold the address that this ` +
      `deploy comes from, and the service does not tell while lists are off. Declare each such list in this resource, ` +
      `or disable it until lists are on.`,
  );
}
