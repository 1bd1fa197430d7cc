import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DirectStack, emulated } from "../../direct/index.js";
import { temporaryFolder } from "../../engine/index.js";

const service = emulated();
const source = join(temporaryFolder(), "seed.txt");
const PATH = "/Shared/scratch";
const SEED = JSON.stringify({ cells: [{ cell_type: "code", source: "seed" }] });
const LOSS = expect.stringContaining("edits in the workspace are lost");
const text = () => service.objectAt(PATH).content.toString();
const notebook = (args: object, ignoreChanges: string[]) => (declare) =>
  declare("Notebook", "scratch", { path: PATH, language: "PYTHON", ...args }, { ignoreChanges });

beforeAll(() => writeFileSync(source, SEED));

async function edited(program) {
  const stack = new DirectStack(service);
  await stack.up(program);
  service.objectAt(PATH).edit("theirs");
  return stack;
}

describe.each([
  ["contentHash", { content: SEED }],
  ["source", { source }],
])("a notebook that ignores %s", (field, seed) => {
  const program = (args = {}) => notebook({ ...seed, ...args }, [field]);

  test("warns in preview that a new language loses its edits", async () => {
    const stack = await edited(program());
    expect((await stack.preview(program({ language: "SQL" }))).warnings).toEqual([LOSS]);
    await stack.up(program({ language: "SQL" }));
    expect(service.objectAt(PATH).details).toMatchObject({ language: "SQL" });
  });

  test("still warns once that upload has failed", async () => {
    const stack = await edited(program());
    service.inject({ path: /import$/, fault: { status: 400 } });
    await stack.failing.up(program({ language: "SQL" }));
    expect((await stack.up(program({ language: "SQL" }), { refresh: true })).warnings).toEqual([LOSS]);
    expect(service.objectAt(PATH).details).toMatchObject({ language: "SQL" });
  });

  test("keeps its edits through a change of format, and back", async () => {
    const stack = await edited(program());
    expect(await stack.up(program({ format: "JUPYTER" }))).toMatchObject({ writes: [], warnings: [] });
    await stack.expectQuiet(program({ format: "JUPYTER" }));
    expect((await stack.up(program())).writes).toEqual([]);
    expect(text()).toMatch(/theirs$/);
  });

  test("keeps the edits and the language that its users gave it, and takes that language with no upload", async () => {
    service.addNotebook(PATH, "theirs");
    const stack = new DirectStack(service);
    const adopted = program({ language: "SQL", ifExists: "adopt" });
    expect((await stack.up(adopted)).writes).toEqual([]);
    await stack.expectQuiet(adopted);
    expect((await stack.up(program({ ifExists: "adopt" }))).writes).toEqual([]);
    expect(text()).toMatch(/theirs$/);
  });
});

test("a notebook that ignores everything keeps its edits when its language changes", async () => {
  const stack = await edited(notebook({ source }, ["*"]));
  await stack.expectQuiet(notebook({ source, language: "SQL" }, ["*"]));
});

test("a notebook that ignores nothing changes its language with no warning", async () => {
  const stack = await edited(notebook({ source }, []));
  expect((await stack.up(notebook({ source, language: "SQL" }, []))).warnings).toEqual([]);
});
