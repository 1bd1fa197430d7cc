import { addDirectory, addGroup, grant, levelsAt } from "../fixtures.js";
import type { LiveSubject } from "../subject.js";

const [PATCH, PUT] = [/^PATCH \/api\/2.0\/permissions\//, /^PUT \/api\/2.0\/permissions\//];

/** The groups have no members, so the grants reach nobody. */
const permissions: LiveSubject = {
  type: "Permissions",
  makes: ["Directory", "Group"],
  async stage(workspace) {
    await Promise.all(["data", "ops", "others"].map((name) => addGroup(workspace, name)));
    const [data, ops, others] = [workspace.name("data"), workspace.name("ops"), workspace.name("others")];
    const [first, second] = [await addDirectory(workspace, "a"), await addDirectory(workspace, "b")];
    const editing = { groupName: data, permissionLevel: "CAN_EDIT" };
    const both = { accessControls: [editing, { groupName: ops, permissionLevel: "CAN_READ" }] };
    return {
      args: { directoryPath: first.path, accessControls: [editing] },
      async objects() {
        const all = [first, second].map(async ({ path, grants }) => ({ path, ...(await levelsAt(workspace, grants)) }));
        return (await Promise.all(all)).filter((levels) => data in levels || ops in levels);
      },
      changes: [
        { args: both, writes: [PATCH], live: { [data]: "CAN_EDIT", [ops]: "CAN_READ" } },
        {
          args: { accessControls: [{ ...editing, permissionLevel: "CAN_RUN" }] },
          writes: [PUT],
          live: { [data]: "CAN_RUN" },
        },
        { args: { directoryPath: second.path }, effect: "replace", live: { path: second.path, [data]: "CAN_EDIT" } },
      ],
      foreign: { add: () => grant(workspace, first.grants, others, "CAN_READ"), live: { [others]: "CAN_READ" } },
      removable: { args: both, live: { [ops]: "CAN_READ" } },
      isTakenOver: true,
    };
  },
};

export const subjects = [permissions];
