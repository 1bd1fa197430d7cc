import _ from "lodash";
import type { KernelEnvironment } from "../kernel/environment";
import { refuseUnknown } from "../kernel/lookup";
import { invalidParameter } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import { perWorkspace } from "../kernel/workspace";
import { switches } from "./switches";
import { ACCOUNT_TYPES, CLUSTER_UPDATE, PROFILE, type SettingType, WORKSPACE_TYPES } from "./types";

export interface Version {
  readonly etag: string;
  /** What lies under the type's field, such as `{ value: true }`. It is `undefined` while the setting is not set. */
  readonly value: Wire | undefined;
}

/** Where a value lives that another service keeps. */
export interface SharedValue {
  get(): Wire | undefined;
  set(value: Wire | undefined): void;
}

/** The typed settings of one workspace, or of the account. */
export class TypedSettings {
  /** By type, the version that the next read without the latest etag may still show. */
  readonly stale = new Map<string, Version>();
  /** Gives the place of a type's value, if another service keeps it. */
  sharedValueOf: (type: string) => SharedValue | undefined = () => undefined;
  readonly #values = new Map<string, Wire | undefined>();
  readonly #writes = new Map<string, number>();

  constructor(
    private readonly kernel: KernelEnvironment,
    private readonly types: Record<string, SettingType>,
  ) {}

  /** What lies under the type's field, such as `{ value: true }`, or `undefined` if the setting is not set. */
  get(type: string): Wire | undefined {
    const { forced } = this.typeOf(type);
    const value = this.sharedValueOf(type)?.get() ?? this.#values.get(type);
    return forced && this.#hasProfile() ? { ...value, [forced]: true } : value;
  }

  /** For a type that is a flag, such as `acct_ip_acl_enable`. */
  isOn(type: string): boolean {
    return this.get(type)?.value === true;
  }

  current(type: string): Version {
    const etag = Buffer.from(`${type} ${this.#writes.get(type) ?? 0}`).toString("base64");
    return { etag, value: this.get(type) };
  }

  /** `undefined` resets the setting. */
  set(type: string, value: Wire | undefined): void {
    const { forced } = this.typeOf(type);
    if (this.#hasProfile()) {
      if (type === PROFILE && value?.is_enabled !== true)
        throw invalidParameter("The compliance security profile cannot be disabled once it is enabled.");
      if (forced && value?.[forced] !== true && !this.kernel.switches(switches).forcedSettingsIgnoreWrites)
        throw invalidParameter("This setting cannot be disabled while the compliance security profile is enabled.");
    }
    this.sharedValueOf(type)?.set(value);
    this.#values.set(type, _.cloneDeep(value));
    this.#writes.set(type, (this.#writes.get(type) ?? 0) + 1);
    this.stale.delete(type);
  }

  /** The setting as the API shows it. */
  view(type: string, { etag, value }: Version): Wire {
    const { field, byDefault } = this.typeOf(type);
    const isForced = type === CLUSTER_UPDATE && this.#hasProfile();
    const outputs = { can_toggle: !isForced, enablement_details: { forced_for_compliance_mode: isForced } };
    const shown = { ...(value ?? byDefault), ...(type === CLUSTER_UPDATE && outputs) };
    return { etag, setting_name: "default", [field]: shown };
  }

  typeOf(type: string): SettingType {
    refuseUnknown("setting", [type], Object.keys(this.types));
    return this.types[type] as SettingType;
  }

  #hasProfile(): boolean {
    return this.#values.get(PROFILE)?.is_enabled === true;
  }
}

export const workspaceSettingsOf = perWorkspace(({ kernel }) => new TypedSettings(kernel, WORKSPACE_TYPES));

const accounts = new WeakMap<KernelEnvironment, TypedSettings>();

export function accountSettingsOf(kernel: KernelEnvironment): TypedSettings {
  const settings = accounts.get(kernel) ?? new TypedSettings(kernel, ACCOUNT_TYPES);
  accounts.set(kernel, settings);
  return settings;
}
