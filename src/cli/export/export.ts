import { countBy, difference } from "lodash";
import { SignInError } from "../../api/errors";
import type { Runtime } from "../../api/runtime";
import { ambientAccount, ambientWorkspace } from "../../api/sign-in/ambient";
import { ambientSpotAccount } from "../../api/spot/credentials";
import { compact, type JsonObject } from "../../diff";
import { TYPE_NAMES } from "../../providers/registry";
import { listed } from "../../resources/core";
import { ACCOUNT_AREAS, type AreaPlan, NOT_EXPORTED_NOTES, SPOT_AREAS, WORKSPACE_AREAS } from "./areas";
import type { Adoptee } from "./exported-type";
import { refuseExisting, writeNewFiles } from "./new-files";
import type { Notes } from "./notes";
import { type Area, type ConfigSecret, writeModules, writeProgram } from "./program";
import { PROJECT_FILES, projectIn } from "./project";
import { Findings } from "./search";
import { ACCOUNT_KINDS, DEFAULT_KINDS, type Selection, WORKSPACE_KINDS } from "./selection";
import { survey } from "./survey";

const NOTES_FILE = "export-notes.txt";

type Tell = (text: string) => void;

/** The text of a program that adopts the selected objects. `tell` gets what its user must know. */
export async function exportProgram(
  runtime: Runtime,
  selection: Selection,
  tell: Tell,
  onProgress: Tell = () => undefined,
): Promise<string> {
  const { areas, place } = await surveyAll(runtime, selection, tell, onProgress);
  const { text, secrets } = await writeProgram(
    areas.flatMap(({ adoptees }) => adoptees),
    place,
    selection,
  );
  for (const line of summaryOf(areas, secrets)) tell(line);
  return text;
}

/** Writes the same program into a folder, as a whole Pulumi project. */
export async function exportProject(
  runtime: Runtime,
  selection: Selection,
  folder: string,
  tell: Tell,
  onProgress: Tell = () => undefined,
): Promise<void> {
  refuseExisting(folder, [...PROJECT_FILES, NOTES_FILE]);
  const { areas, place, notes } = await surveyAll(runtime, selection, tell, onProgress);
  const { files, secrets } = await writeModules(areas, place, selection);
  const project = projectIn(folder);
  const summary = summaryOf(areas, secrets);
  const notesFile = [...notes.full(), ...summary, ""].join("\n");
  writeNewFiles(folder, new Map([...project.files, ...files, [NOTES_FILE, notesFile]]));

  for (const line of summary) tell(line);
  tell(`Wrote the project to ${folder}. Its ${NOTES_FILE} names each object of these notes. Next, in that folder:`);
  for (const command of [project.install, "pulumi stack init", "pulumi up"]) tell(`  ${command}`);
}

async function surveyAll(
  runtime: Runtime,
  selection: Selection,
  tell: Tell,
  onProgress: Tell,
): Promise<{ areas: Area[]; place: JsonObject; notes: Notes }> {
  const plan = planOf(selection);
  const place = placeOf(runtime, selection);
  const findings = new Findings(runtime, place, selection, onProgress);
  const areas: Area[] = [];
  for (const { name, kinds } of plan) {
    let adoptees: Adoptee[] = [];
    for (const type of Object.values(kinds).flat()) adoptees = adoptees.concat(await survey(type, findings));
    areas.push({ name, adoptees });
  }
  if (selection.account) findings.note(NOT_EXPORTED_NOTES.account);
  else if (selection.all && !selection.spot) findings.note(NOT_EXPORTED_NOTES.workspace);

  for (const line of findings.notes.brief()) tell(line);
  if (resourcesIn(areas).length === 0) throw new Error(`Found nothing to export${adviceOnNothing(selection)}.`);
  return { areas, place, notes: findings.notes };
}

/** The areas, each with only the kinds that are asked for. */
function planOf({ spot, account, all, only, exclude = [] }: Selection): readonly AreaPlan[] {
  const unknown = exclude.find(({ type }) => type !== undefined && !TYPE_NAMES.includes(type))?.type;
  if (unknown !== undefined) {
    throw new Error(
      `--exclude names the type ${unknown}, and there is none. Write it as its class is, such as User:. ` +
        `If the colon is part of a name, write [:] for it.`,
    );
  }
  if (spot) return SPOT_AREAS;
  const [areas, kinds] = account ? [ACCOUNT_AREAS, ACCOUNT_KINDS] : [WORKSPACE_AREAS, WORKSPACE_KINDS];
  const wanted: readonly string[] = only ?? (all || account ? kinds : DEFAULT_KINDS);
  const foreign = difference(wanted, kinds);
  if (foreign.length > 0) {
    const [place, fix] = account ? ["An account", "Remove"] : ["A workspace", "Add"];
    throw new Error(`${place} has no ${listed(foreign, "or")} to export. ${fix} --account, or change --only.`);
  }
  return areas.map(({ name, kinds: types }) => ({
    name,
    kinds: Object.fromEntries(Object.entries(types).filter(([kind]) => wanted.includes(kind))),
  }));
}

function adviceOnNothing({ only, match, exclude }: Selection): string {
  if (only?.every((kind) => kind === "grants" || kind === "permissions"))
    return ". Grants and permissions come with their objects, so add those to --only";
  if (only ?? match) return ". Widen --only or --match";
  return exclude ? ". Narrow --exclude" : "";
}

function resourcesIn(areas: readonly Area[]): Adoptee[] {
  return areas.flatMap(({ adoptees }) => adoptees).filter(({ lookup }) => lookup === undefined);
}

function summaryOf(areas: readonly Area[], secrets: readonly ConfigSecret[]): string[] {
  const counts = Object.entries(countBy(resourcesIn(areas), ({ definition }) => definition.type));
  const exported = `Exported ${listed(counts.map(([type, count]) => `${count} × ${type}`))}.`;
  if (secrets.length === 0) return [exported];
  return [
    exported,
    "Before the first deploy, set each of these to the value that it has now. Pulumi asks for the value:",
    ...secrets.map(({ key, origin }) => `  pulumi config set --secret ${key}\n      is ${origin}`),
  ];
}

/** The arguments that tie the program to where its ids are, whatever the environment of a deploy names. */
function placeOf(runtime: Runtime, { spot, account, profile }: Selection): JsonObject {
  if (spot) return compact({ accountId: ambientSpotAccount(runtime) });
  const address = account ? ambientAccount(runtime) : ambientWorkspace(runtime);
  if (!address) throw new SignInError(account ? NO_ACCOUNT : NO_WORKSPACE);
  const connection = { ...address, auth: profile === undefined ? undefined : { profile } };
  return compact({ [account ? "account" : "workspace"]: connection });
}

const NO_WORKSPACE =
  "No Databricks workspace is given. Set DATABRICKS_HOST, or pass --profile or --stack. " +
  "`npx pulumi-plumbline doctor` says where it looked.";

const NO_ACCOUNT = "No Databricks account is given. Set DATABRICKS_ACCOUNT_ID, or pass --profile or --stack.";
