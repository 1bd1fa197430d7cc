import { findOne } from "../kernel/lookup";
import type { IpLists } from "./ip-lists";

export interface IpListFields {
  label: string;
  list_type: "ALLOW" | "BLOCK";
  ip_addresses: string[];
  enabled: boolean;
}

export interface IpListHandle {
  readonly id: string;
  /** Its label. */
  readonly name: string;
  readonly fields: IpListFields;
  edit(fields: Partial<IpListFields>): void;
  delete(): void;
}

/** Acts as an admin at another address would, so nothing keeps it from shutting out the caller. */
export interface IpListsHandle {
  list(): IpListHandle[];
  get(labelOrId: string): IpListHandle;
  add(fields: Omit<IpListFields, "enabled">): IpListHandle;
  /** Whether the switch is on. */
  isOn(): boolean;
  setSwitch(isOn: boolean): void;
  /** Whether an address gets in once every change so far has applied. Default: the caller's. */
  admits(address?: string): boolean;
}

function listHandle(lists: IpLists, id: string): IpListHandle {
  return {
    id,
    get name() {
      return lists.get(id).label;
    },
    get fields() {
      const { label, list_type, ip_addresses, enabled } = lists.get(id);
      return { label, list_type, ip_addresses: [...ip_addresses], enabled };
    },
    edit: (fields) => lists.update(id, fields),
    delete: () => lists.delete(id),
  };
}

export function ipListsHandle(lists: IpLists, setSwitch: (isOn: boolean) => void, caller: () => string): IpListsHandle {
  const list = (): IpListHandle[] => lists.all().map(({ list_id }) => listHandle(lists, list_id));
  return {
    list,
    get: (labelOrId) => findOne("IP access list", list(), labelOrId),
    add: (fields) => listHandle(lists, lists.create(fields).list_id),
    isOn: lists.isOn,
    setSwitch,
    admits: (address = caller()) => lists.willAdmit(address),
  };
}
