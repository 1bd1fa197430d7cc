import { showsInTime } from "../../api/access/confirm";
import type { ServiceError } from "../../api/errors";
import type { IpAccessApi, IpState } from "../../api/ip-access/client";
import { type IpList, isOverQuota, wouldShutOut } from "../../api/ip-access/lists";
import { Refusal } from "../lifecycle/failure";
import { changesIn, disabling, isTemporary, type Write } from "./plan";

/** A write that the service turned down, as it would shut out the caller or take too many values. */
export class Declined extends Error {
  constructor(
    readonly write: Write,
    readonly answer: ServiceError,
  ) {
    super(answer.message, { cause: answer });
  }
}

/** Writes IP lists in the ways that cannot shut out the caller, and keeps track of what they then are. */
export class Writer {
  lists: readonly IpList[];
  isOn: boolean | undefined;
  /** Whether a temporary list was found, or a call that may have made one was sent. */
  mayHoldTemporary: boolean;

  constructor(
    private readonly api: IpAccessApi,
    { lists, isOn }: IpState,
  ) {
    this.lists = lists;
    this.isOn = isOn;
    this.mayHoldTemporary = lists.some(isTemporary);
  }

  /** Makes the writes in any order that the service accepts. It throws `Declined` if there is none. */
  async writeAll(writes: readonly Write[]): Promise<void> {
    const [declined] = await this.writeWhatIsAccepted(writes);
    if (declined) throw declined;
  }

  /** Gives the writes that are still refused once all the others are made. */
  async writeWhatIsAccepted(writes: readonly Write[]): Promise<Declined[]> {
    const declined: Declined[] = [];
    for (const write of writes) {
      try {
        await this.write(write);
      } catch (error) {
        if (!wouldShutOut(error) && !isOverQuota(error)) throw error;
        declined.push(new Declined(write, error));
      }
    }
    if (declined.length === writes.length) return declined;
    return this.writeWhatIsAccepted(declined.map(({ write }) => write));
  }

  /** Disables lists and then deletes them. While IP lists are off, a list can go even if the service will not disable it. */
  async remove(isGoing: (list: IpList) => boolean): Promise<void> {
    const ids = this.lists.filter(isGoing).map(({ id }) => id);
    if (ids.length === 0) return;
    const enabled = ({ lists }: IpState): IpList[] => lists.filter((list) => list.enabled && ids.includes(list.id));
    const [declined] = await this.writeWhatIsAccepted(enabled(this).map(disabling));
    if (declined && this.isOn) throw declined;

    await this.confirm("disabled", (now) => !now.isOn || enabled(now).length === 0);
    for (const id of ids) {
      await this.api.lists.remove(id);
      this.lists = this.lists.filter((list) => list.id !== id);
    }
  }

  /** The service does not guard this. Switch on only with `switchOn`. */
  async setSwitch(isOn: boolean): Promise<void> {
    await this.api.setSwitch(isOn);
    await this.confirm(isOn ? "switched on" : "switched off", (now) => now.isOn === isOn);
    this.isOn = isOn;
  }

  /** Reads until the service shows what the next write depends on. */
  async confirm(what: string, holds: (now: IpState) => boolean): Promise<void> {
    if (await showsInTime(this.api.runtime, async () => holds(await this.api.read()))) return;
    throw new Refusal(
      `stopped, as reads do not show the IP lists as this deploy has ${what} them, and going on could shut it out. ` +
        `Check that nothing else is changing them, and deploy again.`,
    );
  }

  /** After a failure, a list may exist that no answer has told of. */
  async readListsAgain(): Promise<void> {
    this.lists = await this.api.lists.all();
  }

  private async write({ from, to }: Write): Promise<void> {
    this.mayHoldTemporary ||= isTemporary(to);
    if (from) {
      await this.api.lists.update(from.id, changesIn(from, to));
      this.lists = this.lists.map((list) => (list.id === from.id ? { ...to, id: from.id } : list));
    } else {
      this.lists = [...this.lists, await this.api.lists.create(to)];
    }
  }
}
