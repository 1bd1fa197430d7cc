import { Job, SecretScope } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";

const service = emulated({ clock: "real" });

const running = (notebookPath: string) => ({ tasks: [{ taskKey: "load", notebookTask: { notebookPath } }] });

test("a scope stays if the resource that was to adopt it fails under --continue-on-error", async () => {
  const stack = await newStack(service);
  await stack.up(() => void new SecretScope("app"));
  service.secretScope("app").put("theirs", "1");
  const renamed = () => void new SecretScope("renamed", { name: "app", ifExists: "adopt" });

  service.inject({ path: /scopes\/list/, fault: { status: 400 } });
  expect((await stack.failing.up(renamed, { args: ["--continue-on-error"] })).writes).toEqual([]);

  expect((await stack.up(renamed)).writes).toEqual([]);
  expect(service.secretScope("app").secrets).toEqual({ theirs: "1" });
});

test("a job that one resource is renaming is not adopted by another", async () => {
  const stack = await newStack(service);
  await stack.up(() => void new Job("old", { name: "etl", ...running("/v1") }));
  const legacy = { name: "etl-legacy", ...running("/v1") };
  const fresh = { name: "etl", ifExists: "adopt", ...running("/v2") } as const;

  expect(await stack.failing.up(() => void new Job("old", legacy, { dependsOn: new Job("new", fresh) }))).toMatchObject(
    {
      errors: expect.arrayContaining([expect.stringMatching(/Job "new" cannot adopt \d+, .* manages: Job "old"/)]),
      writes: [],
    },
  );

  await stack.up(() => void new Job("new", fresh, { dependsOn: new Job("old", legacy) }));
  expect(service.jobs().map(({ name }) => name)).toEqual(["etl-legacy", "etl"]);
});

test("a resource that is made only later refuses to share its job with one that has adopted it", async () => {
  const stack = await newStack(service);
  await stack.up(() => void new Job("old", { name: "etl", ...running("/v1") }));

  const { errors } = await stack.failing.up(() => {
    const fresh = new Job("new", { name: "etl", ifExists: "adopt", ...running("/v1") });
    fresh.id.apply(() => void new Job("old", { name: "etl-legacy", ...running("/v1") }));
  });

  expect(errors.join()).toMatch(/Job "old" and Job "new" both manage \d+/);
});
