import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { cluster } from "./compute/setting.js";

const service = emulated({ clock: "real" });

test("ignoreChanges and replaceOnChanges of extra are honoured", async () => {
  const program = (value: string, options: object) => () =>
    void cluster("etl", { sparkConf: { typed: "1" }, extra: { spark_conf: { passed: value } } }, options);
  const stack = await newStack(service);
  await stack.up(program("1", { ignoreChanges: ["extra"] }));

  service.cluster("etl").edit({ spark_conf: { typed: "by hand", passed: "by hand" } });
  await stack.up(program("2", { ignoreChanges: ["extra"] }), { refresh: true });
  expect(service.cluster("etl").details.spark_conf).toEqual({ typed: "1", passed: "by hand" });

  const { changes } = await stack.preview(program("2", { replaceOnChanges: ["extra"] }));
  expect(changes).toEqual({ etl: "replace" });
});
