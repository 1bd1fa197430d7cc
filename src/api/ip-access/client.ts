import { z } from "zod";
import type { Http } from "../http";
import type { Runtime } from "../runtime";
import { typedSettingsOf } from "../settings/typed-settings";
import { workspaceConfOf } from "../settings/workspace-conf";
import type { AccountAddress } from "../sign-in/address";
import { type IpList, IpLists } from "./lists";

const CONF_KEY = "enableIpAccessLists";
const ACCOUNT_SETTING = "acct_ip_acl_enable";

const AccountSwitch = z.object({ [ACCOUNT_SETTING]: z.object({ value: z.boolean().optional() }).optional() });

export interface IpState {
  readonly lists: readonly IpList[];
  /** `undefined` for a switch that was never set, which is off. */
  readonly isOn: boolean | undefined;
}

/** IP lists with their switch, which is a key of a workspace's conf, or a typed setting of an account. */
export class IpAccessApi {
  readonly lists: IpLists;
  readonly runtime: Runtime;
  readonly origin: string;

  constructor(
    private readonly http: Http,
    private readonly account?: AccountAddress,
  ) {
    this.lists = new IpLists(http, account);
    this.runtime = http.runtime;
    this.origin = http.origin;
  }

  async read(): Promise<IpState> {
    return { lists: await this.lists.all(), isOn: await this.readSwitch() };
  }

  /** The service does not check that the caller still gets in afterwards. */
  async setSwitch(isOn: boolean): Promise<void> {
    const { http, account } = this;
    if (!account) return workspaceConfOf(http).write({ [CONF_KEY]: String(isOn) });
    const value = { [ACCOUNT_SETTING]: { value: isOn } };
    await typedSettingsOf(http, account).write(ACCOUNT_SETTING, value, [`${ACCOUNT_SETTING}.value`]);
  }

  private async readSwitch(): Promise<boolean | undefined> {
    const { http, account } = this;
    if (account) {
      const setting = await typedSettingsOf(http, account).read(ACCOUNT_SETTING);
      return setting && (AccountSwitch.parse(setting)[ACCOUNT_SETTING]?.value ?? false);
    }
    const value = (await workspaceConfOf(http).read([CONF_KEY]))[CONF_KEY];
    return typeof value === "string" ? value.toLowerCase() === "true" : undefined;
  }
}
