import _ from "lodash";
import type { Emulator, GrantsHandle } from "../../../src/emulator/index.js";
import type { Subject } from "../subject.js";

const [PATCH, PUT] = [/^PATCH \/api\/2.0\/permissions\//, /^PUT \/api\/2.0\/permissions\//];
const grant = (groupName: string, permissionLevel: string) => ({ groupName, permissionLevel });

/** Adds the groups before the first deploy, as an identity provider would. */
function withGroups(service: Emulator): void {
  if (service.groups().length === 0) for (const name of ["data", "ops", "others"]) service.addGroup(name);
  service.clock.advance(60_000);
}

function granting(
  variant: string,
  [low, high]: [string, string?],
  lists: (service: Emulator) => GrantsHandle[],
  needs: NonNullable<Subject["needs"]>,
  more: Subject["changes"] = [],
): Subject {
  const both = { accessControls: [grant("data", low), grant("ops", low)] };
  const at = (level: string) => ({ accessControls: [grant("data", level)] });
  return {
    type: "Permissions",
    variant,
    needs: (declare, service) => (withGroups(service), needs(declare, service)),
    args: at(high ?? low),
    objects: (service) => _.map(lists(service), "levels").filter((levels) => "data" in levels || "ops" in levels),
    changes: [
      { args: both, writes: [high ? PUT : PATCH], live: { data: low, ops: low } },
      { args: { accessControls: [grant("ops", low)] }, writes: [PUT], live: { ops: low } },
      ...more,
    ],
    foreign: { add: (service) => lists(service)[0]?.grant("others", low), live: { others: low } },
    removable: { args: both, live: { ops: low } },
    isTakenOver: true,
  };
}

export const subjects = [
  granting(
    "on a directory",
    ["CAN_READ", "CAN_EDIT"],
    (service) => service.paths().map(service.grantsAt),
    async (declare) => {
      await declare("Directory", "a", { path: "/a" });
      await declare("Directory", "b", { path: "/b" });
      return { directoryPath: "/a" };
    },
    [{ args: { directoryPath: "/b" }, effect: "replace", live: { data: "CAN_EDIT" } }],
  ),
  granting(
    "on a job",
    ["CAN_VIEW", "CAN_MANAGE_RUN"],
    (service) => service.jobs().map(({ id }) => service.grantsOn("jobs", id)),
    async (_declare, service) => ({ jobId: (service.jobs()[0] ?? service.addJob({ name: "nightly" })).id }),
  ),
  granting(
    "on token use",
    ["CAN_USE"],
    (service) => [service.grantsOn("authorization", "tokens")],
    async () => ({ authorization: "tokens" }),
  ),
];
