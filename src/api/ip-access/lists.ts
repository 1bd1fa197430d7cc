import { z } from "zod";
import { isMissing } from "../databricks";
import { LostAnswer, ServiceError } from "../errors";
import { backOff, type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { confirmOutcome } from "../retry";
import type { AccountAddress } from "../sign-in/address";

const CREATE_ATTEMPTS = 3;
const READS_AFTER_LOST_ANSWER = 3;

export interface ListFields {
  readonly label: string;
  readonly listType: string;
  readonly ipAddresses: readonly string[];
  readonly enabled: boolean;
}

export interface IpList extends ListFields {
  readonly id: string;
}

const List = z
  .object({
    list_id: z.string(),
    label: z.string(),
    list_type: z.string(),
    ip_addresses: z.array(z.string()).default([]),
    enabled: z.boolean().default(false),
  })
  .transform(({ list_id: id, label, list_type: listType, ip_addresses: ipAddresses, enabled }): IpList => ({
    id,
    label,
    listType,
    ipAddresses,
    enabled,
  }));

/** Whether the service refused a write because the lists would then shut out the caller. */
export function wouldShutOut(error: unknown): error is ServiceError {
  return error instanceof ServiceError && error.status === 400 && error.code === "INVALID_STATE";
}

export function isOverQuota(error: unknown): error is ServiceError {
  return error instanceof ServiceError && error.code === "QUOTA_EXCEEDED";
}

/** The IP access lists of a workspace or an account. No read is cached, as a stale one could cost the caller its access. */
export class IpLists {
  private readonly path: string;

  constructor(
    private readonly http: Http,
    account?: Pick<AccountAddress, "accountId">,
  ) {
    this.path = `${account ? path`/api/2.0/accounts/${account.accountId}` : "/api/2.0"}/ip-access-lists`;
  }

  async all(): Promise<IpList[]> {
    const Answer = z.object({ ip_access_lists: z.array(List).default([]) });
    return (await this.http.json({ method: "GET", path: this.path }, Answer)).ip_access_lists;
  }

  /** A new list is always enabled. Labels may repeat, so after a lost answer it looks for the list before it sends again. */
  async create({ label, listType, ipAddresses }: ListFields): Promise<IpList> {
    const body = { label, list_type: listType, ip_addresses: ipAddresses };
    const call = { method: "POST", path: this.path, body, once: true } as const;
    for (let attempt = 1; ; attempt++) {
      try {
        return (await this.http.json(call, z.object({ ip_access_list: List }))).ip_access_list;
      } catch (error) {
        if (!(error instanceof LostAnswer)) throw error;
        const made = await confirmOutcome(this.http.runtime, error, () => this.appeared(label));
        if (made) return made;
        if (attempt === CREATE_ATTEMPTS) throw error;
      }
    }
  }

  async update(id: string, { label, listType, ipAddresses, enabled }: Partial<ListFields>): Promise<void> {
    const body = { label, list_type: listType, ip_addresses: ipAddresses, enabled };
    await this.http.send({ method: "PATCH", path: this.path + path`/${id}`, body });
  }

  /** The service does not check that the caller still gets in afterwards. A list that is already gone is a success. */
  async remove(id: string): Promise<void> {
    await unlessMissing(isMissing, this.http.send({ method: "DELETE", path: this.path + path`/${id}` }));
  }

  private async appeared(label: string): Promise<IpList | undefined> {
    const { runtime } = this.http;
    for (let attempt = 1; attempt <= READS_AFTER_LOST_ANSWER; attempt++) {
      await runtime.clock.sleep(backOff(runtime, attempt));
      const found = (await this.all()).find((list) => list.label === label);
      if (found) return found;
    }
    return undefined;
  }
}
