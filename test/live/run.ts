import _ from "lodash";
import { SWITCHES } from "../../src/emulator/index.js";
import { liveContract, type Outcome } from "./contract.js";
import { checkMetastore } from "./metastore.js";
import { lookUpOfferings, type Offerings } from "./offerings.js";
import { probe, PROBED, UNPROBED } from "./probes/index.js";
import { LIST_PROBES } from "./probes/lists.js";
import { Bench } from "./probes/probe.js";
import { Skip } from "./skip.js";
import { LIVE_SUBJECTS } from "./subjects.js";
import { sweep } from "./sweep.js";
import type { Traffic } from "./traffic.js";
import type { Workspace } from "./workspace.js";

const REPORT = "switches";

/** A resource type and its checks. */
interface Part {
  readonly type: string;
  /** The types of object that it may leave. */
  readonly leaves: readonly string[];
  check(workspace: Workspace, offerings: Offerings, traffic: Traffic): AsyncIterable<Outcome>;
}

const CHECKED: readonly Part[] = [
  { type: "Metastore", leaves: [], check: checkMetastore },
  ...LIVE_SUBJECTS.map((subject): Part => ({
    type: subject.type,
    leaves: [...subject.makes, ...(subject.reuses ?? [])],
    check: (...place) => liveContract(subject, ...place),
  })),
];

/** What a run can be narrowed down to. */
export const PARTS = [..._.map(CHECKED, "type"), REPORT];

const indented = ({ message }: Error) => message.replace(/^(?=.)/gm, "        ");

async function runPart(part: Part, workspace: Workspace, offerings: Offerings, traffic: Traffic) {
  let failed = 0;
  let isSkipped = false;
  const tell = (name: string, failures: readonly Error[]) => {
    console.log([`  ${failures.length > 0 ? "FAIL" : "ok  "}  ${name}`, ...failures.map(indented)].join("\n"));
    if (failures.length > 0) failed++;
  };
  console.log(`\n${part.type}`);
  try {
    for await (const { name, failures } of part.check(workspace, offerings, traffic)) tell(name, failures);
  } catch (error) {
    isSkipped = error instanceof Skip;
    if (isSkipped) console.log(`  skip  ${(error as Skip).message}`);
    else tell("preparing a case", [error as Error]);
  }
  await sweep(workspace, part.leaves).catch((error) => tell("clearing away", [error]));
  return { type: part.type, failed, isSkipped };
}

async function reportLists(bench: Bench): Promise<void> {
  console.log("\nFields that a single read has and the list omits");
  for (const [kind, omittedFields] of Object.entries(LIST_PROBES)) {
    const finding = await omittedFields(bench).then(
      (fields) => fields.join(", ") || "none",
      (error: Error) => `unknown: ${error.message}`,
    );
    console.log(`  ${kind}: ${finding}`);
  }
}

async function reportSwitches(bench: Bench): Promise<void> {
  console.log("\nSwitches");
  const on: string[] = [];
  for (const name of PROBED) {
    const { verdict, reason } = await probe(bench, name);
    console.log(`  ${verdict.padEnd(7)}  ${name}: ${reason ?? SWITCHES[name]}`);
    if (verdict === "on") on.push(name);
  }
  for (const [reason, names] of Object.entries(UNPROBED))
    console.log(`\nNot probed, as ${reason}: ${names.join(", ")}`);
  await reportLists(bench);
  const flags = ["--cloud", bench.offerings.cloud, ...(on.length > 0 ? ["--switch", ...on] : [])];
  console.log(`\nThe closest emulator: plumbline-emulator ${flags.join(" ")}`);
}

/** Runs these parts, printing as it goes, and gives the number of failures. It leaves the last sweep to the caller. */
export async function run(workspace: Workspace, traffic: Traffic, parts: readonly string[]): Promise<number> {
  const offerings = await lookUpOfferings();
  console.log(`Clusters run ${offerings.sparkVersion} on ${offerings.nodeTypeId}.`);
  const results = [];
  for (const part of CHECKED.filter(({ type }) => parts.includes(type))) {
    results.push(await runPart(part, workspace, offerings, traffic));
  }
  if (parts.includes(REPORT)) await reportSwitches(new Bench(workspace, offerings));
  const skipped = _.map(_.filter(results, "isSkipped"), "type");
  if (skipped.length > 0) console.log(`\nSkipped, and so not tested: ${skipped.join(", ")}`);
  return _.sumBy(results, "failed");
}
