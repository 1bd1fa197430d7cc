import type { Change } from "../../contract/subject.js";
import { pathOf } from "../fixtures.js";
import { owned } from "../owned.js";
import type { LiveSubject } from "../subject.js";
import type { Workspace } from "../workspace.js";

const writes = ["POST /api/2.0/workspace/import"];

async function textAt(workspace: Workspace, path: string, format: string): Promise<string> {
  const { content = "" } = await workspace.get<{ content?: string }>("2.0/workspace/export", { path, format });
  return Buffer.from(content, "base64").toString();
}

/** Something at a path, which is read in this format if it has content. */
const atPath = (type: string, terms: { args?: object; changes: Change[]; format?: string }): LiveSubject => ({
  type,
  makes: [type],
  async stage(workspace) {
    const { args, changes, format } = terms;
    const moved = { path: await pathOf(workspace, "moved") };
    return {
      args: { path: await pathOf(workspace, "first"), ...args },
      objects: async () =>
        Promise.all(
          (await owned(workspace, type)).map(async ({ id: path, details }) => ({
            ...details,
            path,
            text: format && (await textAt(workspace, path, format)),
          })),
        ),
      changes: [...changes, { args: moved, effect: "replace", live: moved }],
      isTakenOver: format === undefined,
    };
  },
});

export const subjects = [
  atPath("Directory", { changes: [{ args: { deleteRecursive: true }, effect: "none" }] }),
  atPath("Notebook", {
    args: { content: "\ufeffprint(1) \r\nprint(2)\r\n", language: "PYTHON" },
    changes: [
      { args: { content: "print(3)" }, writes, live: { text: expect.stringContaining("print(3)") } },
      { args: { language: "SCALA" }, writes, live: { language: "SCALA" } },
    ],
    format: "SOURCE",
  }),
  atPath("WorkspaceFile", {
    args: { content: "echo 1\r\n" },
    changes: [
      { args: { content: "echo 1\n" }, writes, live: { text: "echo 1\n" } },
      { args: { content: "" }, writes, live: { text: "" } },
    ],
    format: "AUTO",
  }),
];
