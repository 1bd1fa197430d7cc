import { get, isEqual, omit, partition, set } from "lodash";
import { type SettingValue, type TypedSettings, typedSettingsOf } from "../../api/settings/typed-settings";
import { isObject, type Path, type Value } from "../../diff";
import { camelCase } from "../../resources/core";
import { type AccountSettingsDeclaration, accountSettingsDefinition } from "../../resources/settings/account-settings";
import type { Setting } from "../../resources/settings/earlier-values";
import {
  canReset,
  type WorkspaceSettingsDeclaration,
  workspaceSettingsDefinition,
} from "../../resources/settings/workspace-settings";
import { type Obstacle, settingsHandler, type SettingsType } from "../factories/settings-handler";
import { inAccount, inWorkspace } from "../scopes";
import {
  ACCOUNT_TYPES,
  defaultAt,
  type SettingType,
  type SettingTypes,
  wirePath,
  WORKSPACE_TYPES,
} from "./setting-types";

export const workspaceSettings = settingsHandler({
  definition: workspaceSettingsDefinition,
  scope: inWorkspace(typedSettingsOf),
  ...callsFor<WorkspaceSettingsDeclaration>(WORKSPACE_TYPES),
  canReset,
  obstacle: ({ api }, setting) => forcedByProfile(api, setting),
});

export const accountSettings = settingsHandler({
  definition: accountSettingsDefinition,
  scope: inAccount(typedSettingsOf),
  ...callsFor<AccountSettingsDeclaration>(ACCOUNT_TYPES),
  canReset: () => true,
});

function callsFor<Args>(types: SettingTypes): Pick<SettingsType<Args, TypedSettings>, "read" | "write"> {
  return {
    read: ({ api }, paths) => readLeaves(api, types, paths),

    async write({ api, declared, phase }, settings) {
      const isGivenUp = ([field]: [string, SettingType]): boolean => phase === "delete" || !(field in declared);
      const [givenUp, others] = partition(Object.entries(types), isGivenUp);
      // Settings go back in the reverse of the order in which they were written.
      for (const entry of [...givenUp.reverse(), ...others]) {
        const leaves = settings.filter(({ path }) => path[0] === entry[0]);
        if (leaves.length > 0) await writeLeaves(api, entry[1], leaves, isGivenUp(entry));
      }
    },
  };
}

async function readLeaves(api: TypedSettings, types: SettingTypes, paths: readonly Path[]): Promise<Setting[]> {
  const reads = Object.entries(types).map(async ([field, type]) => {
    const own = paths.filter(([first]) => first === field);
    const setting = own.length > 0 ? await api.read(type.type) : undefined;
    return own.map((path): Setting => {
      if (!setting) return { path: [...path], isUnset: true };
      const value = (get(setting, wirePath(type, path)) as Value) ?? defaultAt(type, path);
      // A profile with no standard lists "NONE", which must not be sent back beside one.
      return { path: [...path], value: Array.isArray(value) ? value.filter((entry) => entry !== "NONE") : value };
    });
  });
  return (await Promise.all(reads)).flat();
}

/** Writes some leaves of one setting, or resets it if it had no value. A leaf that only the mask names is cleared. */
async function writeLeaves(
  api: TypedSettings,
  type: SettingType,
  leaves: readonly Setting[],
  isGivenUp: boolean,
): Promise<void> {
  const mask = leaves.map(({ path }) => wirePath(type, path).join("."));
  const isBlock = type.at.length === 1;
  // A block has required fields, which the body must hold even where the mask leaves them out.
  const rest: SettingValue = isBlock ? omit(await api.read(type.type), mask) : {};
  const values = leaves.map(({ path, value }) => ({ path, value: value ?? defaultAt(type, path) }));

  const isReset = isGivenUp && leaves.some(({ path, value }) => value === undefined && canReset(path));
  const isAtDefault = values.every(({ path, value }) => isEqual(value, defaultAt(type, path)));
  if (isReset && isAtDefault && holdsOnlyDefaults(type, rest[type.at[0]] as Value)) return api.reset(type.type);

  const body = { [type.at[0]]: requiredIn(type, rest[type.at[0]] as Value) };
  for (const { path, value } of values) if (value !== undefined) set(body, wirePath(type, path), value);
  await api.write(type.type, body, mask);
}

/** A reset takes the whole setting, so there is none if others have set a field of the same block. */
function holdsOnlyDefaults(type: SettingType, block: Value): boolean {
  if (!isObject(block)) return true;
  return Object.entries(block).every(([key, value]) => value === (defaultAt(type, [camelCase(key)]) ?? false));
}

/** The plain fields of a block that this library knows. The others may be outputs, which a write need not take back. */
function requiredIn(type: SettingType, block: Value): object {
  const fields = Object.entries(isObject(block) ? block : {});
  return Object.fromEntries(fields.filter(([key]) => defaultAt(type, [camelCase(key)]) !== undefined));
}

const PROFILE_FLAG = ["complianceSecurityProfile", "isEnabled"];
const FORCED_FLAGS = [["enhancedSecurityMonitoring"], ["automaticClusterUpdate", "enabled"]];

async function forcedByProfile(api: TypedSettings, { path, value }: Setting): Promise<Obstacle | undefined> {
  if (value !== false || ![PROFILE_FLAG, ...FORCED_FLAGS].some((flag) => isEqual(flag, path))) return undefined;
  const [profile] = await readLeaves(api, WORKSPACE_TYPES, [PROFILE_FLAG]);
  if (profile?.value !== true) return undefined;
  return {
    reason: isEqual(path, PROFILE_FLAG)
      ? "the compliance security profile is on, and can never be switched off"
      : "the compliance security profile forces it on",
    advice: "Set it to true, or leave it out.",
  };
}
