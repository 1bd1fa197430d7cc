import { emulated, invalid, OK } from "../client";

async function pipelines(options = {}) {
  const { emulator, call } = await emulated(options);
  const send = (method, path = "", body = undefined) =>
    call(`/api/2.0/pipelines${path}`, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  return { emulator, send };
}

test("a delete drops the tables unless it is told not to, and an older workspace may not listen", async () => {
  const { emulator, send } = await pipelines({ metastore: true });
  const remove = (name, query) => {
    const pipeline = emulator.pipelines.add({ name, catalog: "main", schema: "default" });
    pipeline.publish(name);
    return send("DELETE", `/${pipeline.id}${query}`);
  };

  await remove("plain", "");
  await remove("kept", "?cascade=false");
  emulator.switches.pipelineDeleteAlwaysCascades = true;
  await remove("older", "?cascade=false");

  expect(emulator.lostData().map(({ name }) => name)).toEqual(["main.default.plain", "main.default.older"]);
  expect(emulator.tables.get("main.default.kept").name).toBe("main.default.kept");
});

test("an edit replaces all settings, and restarts a continuous pipeline though nothing differs", async () => {
  const { emulator, send } = await pipelines();
  const spec = { name: "etl", continuous: true };
  const pipeline = emulator.pipelines.add({ ...spec, run_as: { user_name: "ada" }, parameters: { day: "1" } });

  expect(await send("PUT", `/${pipeline.id}`, spec)).toEqual(OK);

  expect(pipeline.settings).toEqual({ ...spec, id: pipeline.id, storage: `dbfs:/pipelines/${pipeline.id}` });
  expect([pipeline.state, pipeline.restarts, pipeline.runAs]).toEqual(["STARTING", 1, "colleague@example.com"]);
});

test.each([false, true])("an edit cancels a triggered run only under its switch (%s)", async (cancels) => {
  const { emulator } = await pipelines({ switches: { editCancelsTriggeredRun: cancels } });
  const pipeline = emulator.pipelines.add({ name: "etl" });
  pipeline.start();

  pipeline.edit({ photon: true });

  expect(pipeline.state).toBe(cancels ? "IDLE" : "RUNNING");
});

test("the storage and the source are fixed, and a list has limits", async () => {
  const { emulator, send } = await pipelines();
  const { id } = emulator.pipelines.add({ name: "etl", ingestion_definition: { connection_name: "crm" } });

  expect(await send("PUT", `/${id}`, { name: "etl", catalog: "main" })).toEqual(invalid("Cannot modify storage"));
  expect(await send("PUT", `/${id}`, { name: "etl" })).toEqual(invalid("ingestion_definition.connection_name"));
  expect(await send("GET", "?max_results=101")).toEqual(invalid("max_results"));
  expect(await send("GET", "?filter=name LIKE 'it's'")).toEqual(invalid("Invalid filter"));
});
