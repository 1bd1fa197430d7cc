import { DirectStack, emulated } from "../../direct/index.js";

const service = emulated();
const EDIT = "/api/2.0/policies/clusters/edit";

const policy = (args: object) => (declare) => declare("ClusterPolicy", "small", { definition: {}, ...args });
const ignoreEdits = (times: number) => service.inject({ path: EDIT, times, fault: { status: 200 } });

test("a write that is accepted and changes nothing fails the deploy, and the next one sends it again", async () => {
  const stack = new DirectStack(service);
  await stack.up(policy({ description: "old" }));
  ignoreEdits(1);

  const { errors } = await stack.failing.up(policy({ description: "new" }));

  expect(errors).toEqual([expect.stringMatching(/is not updated: .* change of description, but still shows the old/)]);
  expect((await stack.up(policy({ description: "new" }))).writes).toEqual([`POST ${EDIT}`]);
  await stack.expectQuiet(policy({ description: "new" }));
});

test("a removal that leaves the value in place is a warning, as the value may be a default", async () => {
  const stack = new DirectStack(service);
  await stack.up(policy({ description: "old" }));
  ignoreEdits(1);

  const { warnings } = await stack.up(policy({}));

  expect(warnings).toEqual([expect.stringContaining("still has description after its removal")]);
});
