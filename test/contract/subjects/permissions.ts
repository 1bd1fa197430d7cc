import type { Subject } from "../subject.js";

const [PATCH, PUT] = [/^PATCH \/api\/2.0\/permissions\//, /^PUT \/api\/2.0\/permissions\//];
const data = { groupName: "data", permissionLevel: "CAN_EDIT" };
const both = { accessControls: [data, { groupName: "ops", permissionLevel: "CAN_READ" }] };

const permissions: Subject = {
  type: "Permissions",
  async needs(_declare, service) {
    if (service.paths().length === 0) {
      for (const path of ["/a", "/b"]) service.addDirectory(path);
      for (const name of ["data", "ops", "others"]) service.addGroup(name);
    }
    return {};
  },
  args: { directoryPath: "/a", accessControls: [data] },
  objects: (service) =>
    service
      .paths()
      .map((path) => ({ path, ...service.grantsAt(path).levels }))
      .filter((levels) => "data" in levels || "ops" in levels),
  changes: [
    { args: both, writes: [PATCH], live: { data: "CAN_EDIT", ops: "CAN_READ" } },
    { args: { accessControls: [{ ...data, permissionLevel: "CAN_RUN" }] }, writes: [PUT], live: { data: "CAN_RUN" } },
    { args: { directoryPath: "/b" }, effect: "replace", live: { path: "/b", data: "CAN_EDIT" } },
  ],
  foreign: { add: (service) => service.grantsAt("/a").grant("others", "CAN_READ"), live: { others: "CAN_READ" } },
  removable: { args: both, live: { ops: "CAN_READ" } },
  isTakenOver: true,
};

export const subjects = [permissions];
