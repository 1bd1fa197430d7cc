import * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import { Cluster, getSparkVersion, getSparkVersionOutput } from "../../../src/index.js";
import { SMALL_CLUSTER } from "../../contract/subjects/compute.js";
import { DirectStack, emulated, type ResourceOptions } from "../../direct/index.js";

const service = emulated();

const nested = (levels: number) => _.range(levels).reduce<unknown>((inner) => ({ inner }), "core");
const etl =
  (args: object = {}, options?: ResourceOptions) =>
  (declare) =>
    declare("Cluster", "etl", { ...SMALL_CLUSTER, ...args }, options);

describe("arguments", () => {
  test("may nest 64 levels deep", async () => {
    const { changes } = await new DirectStack(service).preview(etl({ extra: nested(63) }));
    expect(changes).toEqual({ etl: "create" });
  });

  test.each([
    ["nest more than 64 levels deep", () => ({ extra: nested(64) })],
    ["are over the limit of 32 MiB", () => ({ sparkConf: { bulk: "x".repeat(32 << 20) } })],
  ])("that %s are refused before any call", async (fault, args) => {
    const { errors, requests } = await new DirectStack(service).failing.up(etl(args()));
    expect({ errors, requests }).toEqual({
      errors: [expect.stringContaining(`Cluster "etl": its arguments ${fault}`)],
      requests: [],
    });
  });

  describe("stop the program, and do not overflow its stack,", () => {
    const circular: Record<string, unknown> = {};
    circular.self = circular;
    beforeAll(() => pulumi.runtime.setMocks({ newResource: () => ({ id: "id", state: {} }), call: () => ({}) }));

    test.each([
      ["if they hold themselves", circular],
      ["if they nest 100,000 levels deep", nested(100_000)],
    ])("%s", async (_name, extra) => {
      const args = { extra } as never;
      expect(() => new Cluster("etl", args)).toThrow('Cluster "etl": its arguments nest more than 64 levels deep');
      expect(() => getSparkVersionOutput(args)).toThrow("getSparkVersion: its arguments nest");
      await expect(getSparkVersion(args)).rejects.toThrow("getSparkVersion: its arguments nest");
    });
  });
});

describe("a wait", () => {
  test.each([
    ["30 min", {}, {}],
    ["2 min", { "plumbline:waitMinutes": 2 }, {}],
    ["5 min", { "plumbline:waitMinutes": 2 }, { customTimeouts: { create: "5m" } }],
  ])("ends after %s, given %j and %j", async (time, config, options) => {
    service.durations.clusterStart = 3_600_000;
    const stack = new DirectStack(service, { config: { ...config, "plumbline:pollSeconds": 30 } });
    const { errors } = await stack.failing.up(etl({}, options));
    expect(errors).toEqual([expect.stringMatching(`Gave up waiting .*, ${time}\\)`)]);
  });

  test("that no timer can count is refused", async () => {
    const stack = new DirectStack(service, { config: { "plumbline:httpTimeoutSeconds": 1e7 } });
    const { errors } = await stack.failing.up(etl());
    expect(errors.join()).toContain("plumbline:httpTimeoutSeconds must be a number of at most 1000000.");
  });
});
