import _ from "lodash";
import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import type { Workspace } from "../kernel/workspace";
import { confOf } from "./conf";
import { addConfRoutes, refuseDisabledTokens } from "./conf-routes";
import { switches } from "./switches";
import { addTypedSettingRoutes, linkedSettingsOf } from "./typed-routes";
import { accountSettingsOf, type TypedSettings } from "./typed-settings";

export interface ConfHandle {
  /** `null` for a key that was never set. */
  get(key: string): string | null;
  /** The keys that are set. */
  all(): Record<string, string>;
  set(values: Record<string, string>): void;
  /** Makes the key unknown from now on, as when Databricks retires it. */
  withdraw(key: string): void;
}

/** A setting goes by its type, such as `disable_legacy_dbfs`. Its value is the block in it, such as `{ value: true }`. */
export interface SettingsHandle {
  /** `undefined` for a setting that is not set. */
  get(type: string): Record<string, unknown> | undefined;
  /** Replaces the value, or resets the setting if it is given `undefined`. */
  set(type: string, value: Record<string, unknown> | undefined): void;
}

function confHandle(workspace: Workspace): ConfHandle {
  const conf = confOf(workspace);
  return {
    get: (key) => conf.get(key),
    all: () => conf.all(),
    set: (values) => conf.set(values),
    withdraw: (key) => conf.withdraw(key),
  };
}

function settingsHandle(typed: TypedSettings): SettingsHandle {
  return { get: (type) => _.cloneDeep(typed.get(type)), set: (type, value) => typed.set(type, value) };
}

/** The conf of each workspace, and the typed settings of workspaces and of the account. */
export const settings = {
  switches,
  start(kernel: Kernel) {
    addConfRoutes(kernel);
    addTypedSettingRoutes(kernel);
    kernel.guards.push(refuseDisabledTokens);
    return {
      handles: { accountSettings: settingsHandle(accountSettingsOf(kernel)) },
      workspaceHandles: (workspace: Workspace) => ({
        conf: confHandle(workspace),
        settings: settingsHandle(linkedSettingsOf(kernel, workspace)),
      }),
    };
  },
} satisfies Service;
