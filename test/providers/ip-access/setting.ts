import _ from "lodash";
import type { Emulator, IpListsHandle } from "../../../src/emulator/index.js";
import type { Program, Result } from "../../direct/index.js";
import { ACCOUNT, WORKSPACE } from "../access/levels.js";

/** The emulator's caller, and addresses of others. All are from the ranges that are kept for documentation. */
export const [DEPLOYER, OFFICE, STRANGER] = ["203.0.113.7", "198.51.100.0/24", "192.0.2.1"];

export const TEMPORARY = "pulumi-plumbline-temporary";

export const allow = (label: string, ...ipAddresses: string[]) => ({ label, listType: "ALLOW", ipAddresses });
export const block = (label: string, ...ipAddresses: string[]) => ({ label, listType: "BLOCK", ipAddresses });

export type List = ReturnType<typeof allow>;

export const PLACES = [
  { ...WORKSPACE, listsOf: (service: Emulator) => service.ipLists },
  { ...ACCOUNT, listsOf: (service: Emulator) => service.accountIpLists },
];

export const ipAccess =
  (args: object, name = "company", options = {}): Program =>
  (declare) =>
    declare("IpAccess", name, args, options);

export const on = (...lists: object[]) => ipAccess({ enabled: true, lists });
export const many = (count: number) => _.times(count, (index) => `198.18.${index >> 8}.${index & 255}`);
export const saying = (words: string | RegExp) => [expect.stringMatching(words)];

/** Adds a list as someone else. */
export const add = (handle: IpListsHandle, { label, listType, ipAddresses }: List) =>
  handle.add({ label, list_type: listType as "ALLOW", ip_addresses: ipAddresses });

/** Lists in one order, in which two sets of them can be compared. */
export const sorted = (lists: readonly (List & { enabled?: boolean })[]) =>
  _.sortBy(lists, "label").map((list) => ({ enabled: true, ...list, ipAddresses: list.ipAddresses.toSorted() }));

/** The switch and the lists, as the service holds them. */
export function held(handle: IpListsHandle) {
  const lists = handle.list().map(({ fields: { label, list_type, ip_addresses, enabled } }) => ({
    label,
    listType: list_type,
    ipAddresses: ip_addresses,
    enabled,
  }));
  return { isOn: handle.isOn(), lists: sorted(lists) };
}

/** Each write of a deploy to a workspace in a few words, such as `add office`, `disable` or `switch true`. */
export function story({ requests }: Result): string[] {
  return _.filter(requests, "write").map(({ method, body = {}, status }) => {
    const { label, enabled, enableIpAccessLists } = body as Record<string, unknown>;
    const update = enableIpAccessLists ? `switch ${enableIpAccessLists}` : enabled === false ? "disable" : "edit";
    return { POST: `add ${label}`, PATCH: update, DELETE: "delete" }[method] + (status === 400 ? " (refused)" : "");
  });
}
