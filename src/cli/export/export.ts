import countBy from "lodash/countBy";
import type { Runtime } from "../../api/runtime";
import { ambientWorkspace } from "../../api/sign-in/ambient";
import { ambientSpotAccount } from "../../api/spot/credentials";
import { SignInError } from "../../api/errors";
import { compact, type JsonObject } from "../../diff";
import { listed } from "../../resources/core";
import { clusters } from "./surveys/clusters";
import { elastigroups } from "./surveys/elastigroups";
import { jobs } from "./surveys/jobs";
import { policies } from "./surveys/policies";
import { pools } from "./surveys/pools";
import { writeProgram } from "./program";
import { type Selection, SURVEY_NAMES, type SurveyName } from "./selection";
import type { Adoptee, Survey } from "./survey";

const SURVEYS: Readonly<Record<SurveyName, Survey>> = { pools, policies, clusters, jobs };

/** The text of a program that adopts the selected objects. `tell` gets what its user must know. */
export async function exportProgram(
  runtime: Runtime,
  selection: Selection,
  tell: (note: string) => void,
): Promise<string> {
  const { spot, only = SURVEY_NAMES, match } = selection;
  const place = placeOf(runtime, selection);
  const surveys = spot ? [elastigroups] : SURVEY_NAMES.flatMap((name) => (only.includes(name) ? SURVEYS[name] : []));
  const adoptees: Adoptee[] = [];
  for (const survey of surveys) adoptees.push(...(await survey({ runtime, place, match, tell })));
  if (adoptees.length === 0) {
    const narrowed = match ?? selection.only;
    throw new Error(`Found nothing to export${narrowed ? ". Widen --only or --match" : ""}.`);
  }

  const { text, secrets } = await writeProgram(adoptees, place);
  const counts = Object.entries(countBy(adoptees, ({ definition }) => definition.type));
  tell(`Exported ${listed(counts.map(([type, count]) => `${count} × ${type}`))}.`);
  if (secrets.length > 0) {
    tell("Before the first deploy, set each of these to the value that it has now. Pulumi asks for the value:");
    for (const { key, origin } of secrets) tell(`  pulumi config set --secret ${key}\n      is ${origin}`);
  }
  return text;
}

/** The arguments that tie the program to where its ids are, whatever the environment of a deploy names. */
function placeOf(runtime: Runtime, { spot, profile }: Selection): JsonObject {
  if (spot) return compact({ accountId: ambientSpotAccount(runtime) });
  const workspace = ambientWorkspace(runtime);
  if (!workspace) throw new SignInError(NO_WORKSPACE);
  return compact({ workspace: { ...workspace, auth: profile === undefined ? undefined : { profile } } });
}

const NO_WORKSPACE =
  "No Databricks workspace is given. Set DATABRICKS_HOST, or pass --profile or --stack. " +
  "`plumbline doctor` says where it looked.";
