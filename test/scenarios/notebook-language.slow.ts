import { Notebook } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";

const service = emulated({ clock: "real" });
const path = "/Shared/scratch";

test("preview says that a new language loses the edits of a notebook that ignores content", async () => {
  const program = (language: "PYTHON" | "SQL") => () =>
    void new Notebook("scratch", { path, content: "seed", language }, { ignoreChanges: ["content"] });
  const stack = await newStack(service);
  await stack.up(program("PYTHON"));
  service.objectAt(path).edit("theirs");

  expect(await stack.preview(program("SQL"))).toMatchObject({
    changes: { scratch: "update" },
    warnings: [expect.stringMatching(/^Notebook "scratch" .*language.*edits in the workspace are lost/)],
    requests: [],
  });
});
