import type { KernelEnvironment } from "../kernel/environment";
import type { AccountCall } from "../kernel/kernel";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";

/** A write that the API is about to carry out. Those of the handles are not shown to guards. */
export interface SettingWrite {
  readonly call: AccountCall;
  /** Absent for a setting of the account. */
  readonly workspace?: Workspace;
  /** A key of the workspace's conf, or the type of a typed setting. */
  readonly name: string;
  /** Text for a key. For a typed setting it is the whole new value, and `undefined` in a reset. */
  readonly value: string | Wire | undefined;
}

export type SettingGuard = (write: SettingWrite) => void;

const guards = new WeakMap<KernelEnvironment, SettingGuard[]>();

/** Another service adds a guard here in order to see each write before it lands. It may throw a refusal. */
export function settingGuardsOf(kernel: KernelEnvironment): SettingGuard[] {
  const ofKernel = guards.get(kernel) ?? [];
  guards.set(kernel, ofKernel);
  return ofKernel;
}
