import { addEstate, addGroups, addOddNames, PASSWORD } from "../cli/estate.js";
import { exported, resourcesIn, run } from "../cli/programs.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";

const service = emulated({ clock: "real" });

test.each([
  ["a workspace", [addEstate, addOddNames], {}],
  ["a Spot account", [addGroups], { spot: true }],
])("the export of %s deploys with no write, and is then quiet", async (_place, additions, selection) => {
  for (const add of additions) add(service);
  const { text, keys } = await exported(service, selection);
  const config = Object.fromEntries(keys.map((key) => [`scenario:${key}`, { secret: PASSWORD }]));
  const stack = await newStack(service, { config });

  expect(await stack.preview(() => run(text))).toMatchObject({ requests: [], warnings: [] });
  const { writes, warnings } = await stack.up(() => run(text));

  expect({ writes, warnings }).toEqual({ writes: [], warnings: [] });
  const idsOf = (resources) => resources.map(({ id }) => id).sort();
  expect(idsOf(stack.resources())).toEqual(idsOf(resourcesIn(text)));
  expect(stack.stateText()).not.toContain(PASSWORD);
  await stack.expectQuiet(() => run(text));
});
