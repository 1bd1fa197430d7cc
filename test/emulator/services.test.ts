import { Kernel } from "../../src/emulator/kernel/kernel";
import { DURATIONS, SERVICES } from "../../src/emulator/services";

test("no two services share a name, since the later one would hide the earlier", () => {
  const settings = { url: "http://127.0.0.1", cloud: "aws", clock: "manual", switches: {}, durations: DURATIONS };
  const kernel = new Kernel(settings);
  const names = SERVICES.flatMap(({ switches = {}, durations = {}, start }) => {
    const { env = {}, handles, workspaceHandles } = start(kernel);
    const tables = {
      switches,
      durations,
      env,
      handles: { ...handles, ...workspaceHandles?.(kernel.defaultWorkspace) },
    };
    return Object.entries(tables).flatMap(([kind, table]) => Object.keys(table).map((name) => `${kind}.${name}`));
  });
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
