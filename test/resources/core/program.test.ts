import { Deployment } from "../../../src/providers/lifecycle/deployment.js";
import { resourceTypeOf } from "../../../src/providers/registry.js";
import { Program } from "../../../src/resources/core/program.js";
import { runtimeWith } from "../../api/setting.js";
import { registered } from "../../direct/registration.js";
import { unwrapped } from "../../direct/secrets.js";

const register = (program, name) => registered(program, "Group", name, {}, {}, new Promise(() => undefined));

test("the first resource is ready a whole turn of the event loop before the others, which keep their order", async () => {
  const program = new Program(Promise.resolve({}));
  const events = [];
  await Promise.all(
    ["a", "b", "c"].map(async (name) => {
      await register(program, name);
      events.push(name);
      if (name === "a") setImmediate(() => events.push("sent"));
    }),
  );
  expect(events).toEqual(["a", "sent", "b", "c"]);
});

test("where the stack's state cannot be read, the resources pass their checks, and one warning says what that costs", async () => {
  const program = new Program(Promise.reject(new Error("the backend is down")));
  const messages = [];
  const runtime = runtimeWith({ DATABRICKS_HOST: "https://workspace.example.com" });
  const provider = resourceTypeOf("Group").providerFor(
    new Deployment(runtime, async (said) => void messages.push(said)),
  );

  for (const name of ["analysts", "engineers"]) {
    const { goal } = await register(program, name);
    expect(await provider.check({}, unwrapped(goal))).toMatchObject({ inputs: { displayName: name } });
  }
  expect(messages).toEqual([
    {
      urn: "",
      level: "warning",
      text: expect.stringMatching(/could not read the stack's state \(the backend is down\).*cannot tell --replace/),
    },
  ]);
});
