import type * as pulumi from "@pulumi/pulumi";
import { orderBy } from "lodash";
import { z } from "zod";
import type { SparkVersion } from "../api/compute/offerings";
import { workspaceField } from "../resources/connections";
import type { Inputs } from "../resources/core";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";

const schema = z.strictObject({
  ...workspaceField,
  /** Takes the newest of several matches. If `false`, several are an error. Default: `true`. */
  latest: z.boolean().optional(),
  /** Only runtimes with long-term support. Default: `false`. */
  longTermSupport: z.boolean().optional(),
  /** Machine-learning runtimes. Default: `false`. */
  ml: z.boolean().optional(),
  /** Runtimes for GPUs. Default: `false`. */
  gpu: z.boolean().optional(),
  /** Genomics runtimes. Default: `false`. */
  genomics: z.boolean().optional(),
  /** Runtimes in beta. Default: `false`. */
  beta: z.boolean().optional(),
  /** The older runtimes with Photon in their key. Prefer `runtimeEngine` on the cluster. Default: `false`. */
  photon: z.boolean().optional(),
  /** The older runtimes with `aarch64` in their key. Default: `false`. */
  graviton: z.boolean().optional(),
  /** The Scala version, such as `"2.13"`. Default: any, and the lower where a runtime has two. */
  scala: z.string().optional(),
  /** The Spark version or its start, such as `"3.5"`. Default: any. */
  sparkVersion: z.string().optional(),
});

export type GetSparkVersionArgs = z.infer<typeof schema>;

export interface GetSparkVersionResult {
  /** The value for a cluster's `sparkVersion`, such as `16.4.x-scala2.12`. */
  readonly id: string;
  /** The runtime as the UI names it. */
  readonly name: string;
}

const MARKS = { ml: "-ml-", gpu: "-gpu-", genomics: "-hls-", photon: "-photon-", graviton: "-aarch64-" } as const;

/** From runtime 18, a key may have no minor: `18.x-scala2.13` beside `18.2.x-scala2.13`. */
const RELEASE = /^(\d+)(?:\.(\d+))?\.x-/;

const majorOf = ({ key }: SparkVersion): number => Number(RELEASE.exec(key)?.[1]);

/** A key with no minor follows the latest release of its major, so it ranks above those that have one. */
const minorOf = ({ key }: SparkVersion): number => Number(RELEASE.exec(key)?.[2] ?? Infinity);

function matches(args: GetSparkVersionArgs, { key, name }: SparkVersion): boolean {
  const spark = `${/Apache Spark ([\d.]+)/.exec(name)?.[1] ?? ""}.`;
  return (
    RELEASE.test(key) &&
    Object.entries(MARKS).every(([flag, mark]) => key.includes(mark) === (args[flag as keyof typeof MARKS] ?? false)) &&
    name.includes("Beta") === (args.beta ?? false) &&
    (!args.longTermSupport || name.includes("LTS") || key.includes("-esr-")) &&
    key.includes(`-scala${args.scala ?? ""}`) &&
    (!args.sparkVersion || spark.startsWith(`${args.sparkVersion}.`))
  );
}

const lookup: Lookup<GetSparkVersionArgs, GetSparkVersionResult> = {
  name: "getSparkVersion",
  schema,
  async find(args, runtime) {
    const [{ workspaceClient }, { sparkVersions }] = await Promise.all([
      import("../api/databricks.js"),
      import("../api/compute/offerings.js"),
    ]);
    const found = (await sparkVersions(workspaceClient(runtime, args.workspace))).filter((version) =>
      matches(args, version),
    );
    const [newest] = orderBy(found, [majorOf, minorOf, "key"], ["desc", "desc", "asc"]);
    if (!newest) throw new Error("No runtime of this workspace matches. Ask for less.");
    if (args.latest === false && found.length > 1) {
      throw new Error(`${found.length} runtimes match, and latest is false. Ask for more, or remove latest.`);
    }
    return { id: newest.key, name: newest.name };
  },
};

/**
 * Finds the newest Databricks Runtime that fits. When a newer one comes out, a cluster that uses this is edited.
 *
 * @example
 * const sparkVersion = getSparkVersionOutput({ longTermSupport: true }).id;
 */
export function getSparkVersion(args: GetSparkVersionArgs = {}): Promise<GetSparkVersionResult> {
  return lookUp(lookup, args);
}

/** {@link getSparkVersion}, for arguments that may be outputs. */
export function getSparkVersionOutput(
  args: Inputs<GetSparkVersionArgs> = {},
  opts?: LookupOptions,
): pulumi.Output<GetSparkVersionResult> {
  return lookUpOutput(lookup, args, opts);
}
