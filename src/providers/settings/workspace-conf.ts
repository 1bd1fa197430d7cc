import { partition } from "lodash";
import { signsInWithToken } from "../../api/settings/token-sign-in";
import { workspaceConfOf } from "../../api/settings/workspace-conf";
import { member, type Path, type Value } from "../../diff";
import type { Setting } from "../../resources/settings/earlier-values";
import { switchesTokensOff, workspaceConfDefinition } from "../../resources/settings/workspace-conf";
import { settingsHandler } from "../factories/settings-handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";

const keyAt = ([, key = ""]: Path): string => key;
const asText = (value: Value): string => (typeof value === "string" ? value : JSON.stringify(value));

export const workspaceConf = settingsHandler({
  definition: workspaceConfDefinition,
  scope: inWorkspace(workspaceConfOf),
  canReset: () => false,

  async read(step, paths) {
    const values = await step.api.readKnown(paths.map(keyAt));
    const [known, unknown] = partition(paths, (path) => Object.hasOwn(values, keyAt(path)));

    const declaredAt = (path: Path): Value => member(step.args.customConfig, keyAt(path));
    const [withdrawn, refused] = partition(
      unknown.filter((path) => step.phase !== "delete" && declaredAt(path) !== undefined).map((path) => ({ path })),
      ({ path }) => asText(member(step.applied?.customConfig, keyAt(path))) === asText(declaredAt(path)),
    );
    if (refused.length > 0) {
      throw new Refusal(
        `declares what the workspace refused as invalid keys: ${step.fields(refused)}. Nothing was written. Check the ` +
          `spelling, and remove any key that Databricks has withdrawn.`,
      );
    }
    if (withdrawn.length > 0)
      step.warn(`declares ${step.fields(withdrawn)}, which the workspace no longer knows. Remove it from the program.`);

    return known.map((path): Setting => {
      const value = values[keyAt(path)];
      return value == null ? { path: [...path], isUnset: true } : { path: [...path], value };
    });
  },

  write: ({ api }, settings) =>
    api.write(Object.fromEntries(settings.map(({ path, value }) => [keyAt(path), asText(value)]))),

  async obstacle({ runtime, args: { workspace } }, { path, value }) {
    if (!workspace || !switchesTokensOff(keyAt(path), asText(value))) return undefined;
    if (!(await signsInWithToken(runtime, workspace))) return undefined;
    return {
      reason: "this deploy is signed in with a personal access token, which would stop working",
      advice:
        "Take the token out of the environment, config and profile, and sign in with OAuth: set DATABRICKS_CLIENT_ID " +
        "and DATABRICKS_CLIENT_SECRET, or run `databricks auth login`.",
    };
  },
});
