import { emulated } from "../../direct/index.js";
import { cutOff } from "../cut-off.js";
import { PLACE, stackOn, verbs, workspace } from "./setting.js";

const service = emulated();
const connector = (args: object) => (declare) => declare("AccessConnector", "lake", { ...PLACE, ...args });
const tagged = (team: string) => ({ tags: { team } });

describe.each([
  ["a workspace's setting", workspace({ sku: "standard" }), workspace({ sku: "premium" }), ["PUT"]],
  ["a workspace's tags", workspace(tagged("data")), workspace(tagged("ml")), ["PUT", "PATCH"]],
  ["an access connector", connector(tagged("data")), connector(tagged("ml")), ["PUT"]],
])("after a kill in an update of %s", (_name, before, after, repair) => {
  test.each([false, true])(
    "one that failed is repeated, though reads show its values (refresh: %s)",
    async (refresh) => {
      service.switches.armFailedUpdateShowsValues = true;
      const stack = stackOn(service);
      await stack.up(before);
      const undo = service.azure.failProvisioning("Try again later.");
      await cutOff(service, stack, after);
      undo();

      expect(verbs((await stack.up(after, { refresh })).writes)).toEqual(repair);
      await stack.expectQuiet(after);
    },
  );

  test("one that succeeded is not repeated", async () => {
    const stack = stackOn(service);
    await stack.up(before);
    await cutOff(service, stack, after);
    expect((await stack.up(after)).writes).toEqual([]);
  });
});
