import { WorkspaceConf, WorkspaceSettings } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";

const service = emulated({ clock: "real" });

test("earlier values outlast a failure and a refresh, and a key that moves is not put back", async () => {
  service.conf.set({ maxTokenLifetimeDays: "365", enableExportNotebook: "true" });
  const program = (own: Record<string, boolean | number>, moved?: Record<string, boolean>) => () => {
    const conf = new WorkspaceConf("conf", { customConfig: own });
    if (moved) new WorkspaceConf("other", { customConfig: moved }, { dependsOn: conf });
    new WorkspaceSettings("settings", { disableLegacyDbfs: true });
  };
  const stack = await newStack(service);
  await stack.up(program({ enableExportNotebook: false, enableTokensConfig: true }));

  service.inject({ method: "PATCH", path: /workspace-conf/, fault: { status: 400, carriedOut: true } });
  await stack.failing.up(program({ enableExportNotebook: false, enableTokensConfig: true, maxTokenLifetimeDays: 90 }));
  const next = program({ maxTokenLifetimeDays: 90 }, { enableExportNotebook: false });
  const { output, writes } = await stack.up(next, { refresh: true });

  expect(writes).toEqual([]);
  expect(output).toContain('that it was "true" before');
  expect(output).toContain("keeps customConfig.enableTokensConfig");
  await stack.expectQuiet(next);
  await stack.destroy();
  expect(service.conf.all()).toEqual({
    maxTokenLifetimeDays: "365",
    enableExportNotebook: "false",
    enableTokensConfig: "true",
  });
  expect(service.settings.get("disable_legacy_dbfs")).toBeUndefined();
});
