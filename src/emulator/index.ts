export type { AccountWorkspaceHandle, ConfigurationHandle } from "./account/service";
export type { ClusterHandle, PolicyHandle, PoolHandle } from "./compute/service";
export { type Emulator, type EmulatorOptions, startEmulator, type WorkspaceHandle } from "./emulator";
export type { PathHandle } from "./files/service";
export type { Clock } from "./kernel/clock";
export type { LoggedRequest } from "./kernel/dispatcher";
export type { Fault, Injection } from "./kernel/faults";
export type { Cloud } from "./kernel/workspace";
export { type DurationName, DURATIONS, SWITCHES, type SwitchName } from "./services";
