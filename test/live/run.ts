import _ from "lodash";
import { SWITCHES } from "../../src/emulator/index.js";
import { liveContract } from "./contract.js";
import { lookUpOfferings, type Offerings } from "./offerings.js";
import { probe, PROBED, UNPROBED } from "./probes/index.js";
import { LIST_PROBES } from "./probes/lists.js";
import { Bench } from "./probes/probe.js";
import type { LiveSubject } from "./subject.js";
import { LIVE_SUBJECTS } from "./subjects.js";
import { sweep } from "./sweep.js";
import type { Traffic } from "./traffic.js";
import type { Workspace } from "./workspace.js";

const REPORT = "switches";

/** What a run can be narrowed down to. */
export const PARTS = [..._.map(LIVE_SUBJECTS, "type"), REPORT];

const indented = ({ message }: Error) => message.replace(/^(?=.)/gm, "        ");

async function failuresOf(subject: LiveSubject, workspace: Workspace, offerings: Offerings, traffic: Traffic) {
  let failed = 0;
  const tell = (name: string, failures: readonly Error[]) => {
    console.log([`  ${failures.length > 0 ? "FAIL" : "ok  "}  ${name}`, ...failures.map(indented)].join("\n"));
    if (failures.length > 0) failed++;
  };
  console.log(`\n${subject.type}`);
  try {
    for await (const { promise, failures } of liveContract(subject, workspace, offerings, traffic)) {
      tell(promise.name, failures);
    }
  } catch (error) {
    tell("preparing a case", [error as Error]);
  }
  await sweep(workspace, subject.makes).catch((error) => tell("clearing away", [error]));
  return failed;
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
  let failed = 0;
  for (const subject of LIVE_SUBJECTS.filter(({ type }) => parts.includes(type))) {
    failed += await failuresOf(subject, workspace, offerings, traffic);
  }
  if (parts.includes(REPORT)) await reportSwitches(new Bench(workspace, offerings));
  return failed;
}
