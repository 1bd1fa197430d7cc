// Works out the writes that take IP lists from what they are to what is wanted, and their order. It makes no call.
//
// Nobody here knows the caller's address, so the order inside a stage is found by trying: a write that the service refuses
// is tried again after the others. If the wanted lists let the caller in, that always comes to an end. In the first stage,
// the list that holds the caller's address is accepted, and then all the others are. If no allow list is to stay, the one
// that holds it is accepted last.
import { difference, groupBy, sortBy, sumBy, xor } from "lodash";
import type { IpList, ListFields } from "../../api/ip-access/lists";
import { MAX_VALUES, TEMPORARY_LABEL } from "../../resources/ip-access/lists";

export interface WantedLists {
  readonly lists: readonly ListFields[];
  /** The labels of the lists that are to go. */
  readonly dropped: readonly string[];
}

/** A create or an update, both of which the service refuses if they would shut out the caller. */
export interface Write {
  /** Absent for a list that is yet to be made. */
  readonly from?: IpList;
  readonly to: ListFields;
}

export const allows = (list: ListFields | undefined): boolean => list?.enabled === true && list.listType === "ALLOW";
export const blocks = (list: ListFields): boolean => list.enabled && list.listType !== "ALLOW";
export const isTemporary = ({ label }: ListFields): boolean => label === TEMPORARY_LABEL;

export function disabling(list: IpList): Write {
  return { from: list, to: { ...list, enabled: false } };
}

/** The fields in which two lists differ, with the values of the second. */
export function changesIn(from: ListFields, to: ListFields): Partial<ListFields> {
  return {
    ...(from.label !== to.label && { label: to.label }),
    ...(from.listType !== to.listType && { listType: to.listType }),
    ...(xor(from.ipAddresses, to.ipAddresses).length > 0 && { ipAddresses: to.ipAddresses }),
    ...(from.enabled !== to.enabled && { enabled: to.enabled }),
  };
}

export function differs(from: ListFields, to: ListFields): boolean {
  return Object.keys(changesIn(from, to)).length > 0;
}

/** The writes that are needed, stage by stage. A list that is to go is only disabled, as a delete is not guarded. */
export function plan(live: readonly IpList[], { lists, dropped }: WantedLists): Write[][] {
  const writes = lists.map((to): Write => ({ from: live.find(({ label }) => label === to.label), to }));
  const added = largestFirst(writes.filter(({ from, to }) => !from && to.enabled).map(({ to }) => to));
  const going = largestFirst(live.filter(({ label }) => dropped.includes(label)));
  // Where the new lists do not fit beside those that go, the old ones are rewritten as the new.
  const reused = sumBy([...live, ...added], sizeOf) > MAX_VALUES ? going.splice(0, added.length) : [];

  const needed = [
    ...added.map((to, index): Write => ({ from: reused[index], to })),
    ...writes.filter(({ from, to }) => from && differs(from, to)),
    ...going.filter(({ enabled }) => enabled).map(disabling),
  ];
  return Object.values(
    groupBy(
      sortBy(needed, (write) => !onlyBlocksMore(write)),
      stageOf,
    ),
  );
}

/** Such a write comes before the allow lists, as it may cut some addresses out of one that is new. */
function onlyBlocksMore({ from, to }: Write): boolean {
  if (!blocks(to)) return false;
  return !from?.enabled || (blocks(from) && difference(from.ipAddresses, to.ipAddresses).length === 0);
}

/** Adding comes before removing, so that a deploy which stops half-way leaves an allow list, and each new block, in force. */
function stageOf(write: Write): number {
  const { from, to } = write;
  if (allows(to) || onlyBlocksMore(write)) return 0;
  if (allows(from)) return 2;
  return blocks(to) ? 1 : 3;
}

function sizeOf({ ipAddresses }: ListFields): number {
  return ipAddresses.length;
}

function largestFirst<List extends ListFields>(lists: readonly List[]): List[] {
  return sortBy(lists, (list) => -sizeOf(list));
}
