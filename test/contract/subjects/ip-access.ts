import type { Emulator, IpListsHandle } from "../../../src/emulator/index.js";
import { add, allow, block, DEPLOYER, OFFICE, PLACES, STRANGER } from "../../providers/ip-access/setting.js";
import type { Subject } from "../subject.js";

const [POST, PATCH, DELETE] = ["POST", "PATCH", "DELETE"].map((method) => new RegExp(`^${method} .*/ip-access-lists`));
const SWITCH = /^PATCH .*\/(workspace-conf|acct_ip_acl_enable)/;

const ci = allow("ci", DEPLOYER);
const office = allow("office", OFFICE);

/** One object stands for all the lists, by label, and the switch. A doubled or a temporary list shows as another. */
function objectsIn(handle: IpListsHandle): object[] {
  const lists = handle.list();
  const own = lists.filter(({ name }) => name !== "theirs");
  const byLabel = Object.fromEntries(lists.map(({ fields }) => [fields.label, fields]));
  const isOdd = (label: string, index: number, all: string[]) => all.indexOf(label) < index || /temporary/.test(label);
  const extra = own.map(({ name }) => name).filter(isOdd);
  return own.length === 0
    ? []
    : [{ ...byLabel, enabled: handle.isOn(), count: own.length }, ...extra.map((label) => ({ label }))];
}

const [inWorkspace, inAccount] = PLACES.map(
  ({ env, at, listsOf }) =>
    ({
      type: "IpAccess",
      env,
      needs: async (_declare, service) => at(service),
      objects: (service: Emulator) => objectsIn(listsOf(service)),
      foreign: {
        add: (service) => void add(listsOf(service), allow("theirs", "203.0.113.0/24")),
        live: { theirs: { enabled: true } },
      },
      isTakenOver: true,
    }) satisfies Partial<Subject>,
);

const switchedOn: Subject = {
  ...inWorkspace,
  args: { enabled: true, lists: [ci] },
  changes: [
    { args: { lists: [office, ci] }, writes: [POST], live: { office: { ip_addresses: [OFFICE], enabled: true } } },
    {
      args: { lists: [allow("ci", "203.0.113.0/25")] },
      writes: [PATCH],
      live: { ci: { ip_addresses: ["203.0.113.0/25"] }, count: 1 },
      isRepetition: true,
    },
    {
      args: { lists: [allow("runners", DEPLOYER)] },
      writes: [POST, PATCH, DELETE],
      live: { runners: { enabled: true }, count: 1 },
      isNoDrift: true,
    },
    { args: { enabled: false }, writes: [SWITCH], live: { enabled: false } },
  ],
  fields: { enabled: { from: { enabled: undefined }, to: true } },
  removable: { args: { lists: [ci, block("abuse", STRANGER)] }, live: { abuse: { list_type: "BLOCK" } } },
  zeros: { args: { enabled: false }, sent: { enableIpAccessLists: "false" }, from: { enabled: true } },
};

const switchedOff: Subject = {
  ...inAccount,
  variant: "in the account",
  isRepetition: true,
  args: { enabled: false, lists: [ci] },
  changes: [
    { args: { enabled: true }, writes: [POST, SWITCH, PATCH, DELETE], live: { enabled: true } },
    { args: { lists: [ci, office] }, writes: [POST], live: { office: { enabled: true } } },
  ],
};

export const subjects = [switchedOn, switchedOff];
