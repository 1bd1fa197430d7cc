import { isIPv4 } from "node:net";
import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { perWorkspace, type Workspace } from "../kernel/workspace";
import { confOf } from "../settings/conf";
import { accountSettingsOf } from "../settings/typed-settings";
import { ipListsHandle } from "./handles";
import { IpLists } from "./ip-lists";
import { addIpListRoutes, enforceIpLists, type Places } from "./routes";
import { durations, switches } from "./settings";

export type { IpListHandle, IpListsHandle } from "./handles";

const CONF_KEY = "enableIpAccessLists";
const ACCOUNT_SETTING = "acct_ip_acl_enable";

/** The IP access lists of each workspace and of the account. Calls come over loopback, so their address is a setting. */
export const ipAccess = {
  switches,
  durations,
  start(kernel: Kernel) {
    let address = "203.0.113.7";
    const places: Places = {
      account: new IpLists(kernel, () => accountSettingsOf(kernel).isOn(ACCOUNT_SETTING)),
      workspace: perWorkspace((workspace) => new IpLists(kernel, () => confOf(workspace).get(CONF_KEY) === "true")),
      caller: () => address,
    };
    addIpListRoutes(kernel, places);
    enforceIpLists(kernel, places);

    const switchAccount = (value: boolean): void => accountSettingsOf(kernel).set(ACCOUNT_SETTING, { value });
    return {
      handles: {
        accountIpLists: ipListsHandle(places.account, switchAccount, places.caller),
        /** Has every call count as coming from this IPv4 address. It starts as `203.0.113.7`. */
        setCallerAddress(to: string): void {
          if (!isIPv4(to)) throw new Error(`"${to}" is not an IPv4 address. Write it as 203.0.113.7.`);
          address = to;
        },
      },
      workspaceHandles: (workspace: Workspace) => ({
        ipLists: ipListsHandle(
          places.workspace(workspace),
          (isOn) => confOf(workspace).set({ [CONF_KEY]: String(isOn) }),
          places.caller,
        ),
      }),
    };
  },
} satisfies Service;
