import { account } from "./account/service";
import { arm } from "./azure/service";
import { catalog } from "./catalog/service";
import { compute } from "./compute/service";
import { credentials } from "./credentials/service";
import { files } from "./files/service";
import { ipAccess } from "./ip-access/service";
import { jobs } from "./jobs/service";
import type { Service } from "./kernel/service";
import { settings } from "./settings/service";
import { pipelines } from "./pipelines/service";
import { networking } from "./networking/service";
import { roles } from "./roles/service";
import { oauth } from "./sign-in/service";
import { spot } from "./spot/service";
import { sql } from "./sql/service";
import { warehouses } from "./warehouses/service";
import { volumeFiles } from "./volume-files/service";
import { permissions } from "./access/permissions/service";
import { scim } from "./access/scim/service";
import { secrets } from "./access/secrets/service";
import { tokens } from "./access/tokens/service";

// prettier-ignore
export const SERVICES = [
  oauth,
  compute,
  scim,
  secrets,
  tokens,
  files,
  permissions,
  account,
  networking,
  catalog,
  jobs,
  pipelines,
  sql,
  warehouses,
  volumeFiles,
  spot,
  arm,
  settings,
  ipAccess,
  roles,
  credentials,
] as const;

/** The intersection of a union's members. */
type Merged<Union> = (Union extends unknown ? (member: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type Member<Union, Key extends string> = Union extends Record<Key, infer Value> ? Value : never;
type Listed = (typeof SERVICES)[number];
type Running = ReturnType<Listed["start"]>;

export type SwitchName = keyof Merged<Member<Listed, "switches">>;
export type DurationName = keyof Merged<Member<Listed, "durations">>;
export type Environment = Merged<Member<Running, "env">>;
export type ServiceHandles = Merged<Member<Running, "handles">>;
export type WorkspaceHandles = Merged<ReturnType<Member<Running, "workspaceHandles">>>;

function table(name: "switches" | "durations"): object {
  return Object.fromEntries(SERVICES.flatMap((service: Service) => Object.entries<unknown>(service[name] ?? {})));
}

/** Every behaviour of the services that is unverified, and what the emulator does when it is switched on. */
export const SWITCHES = table("switches") as Readonly<Record<SwitchName, string>>;

/** How long things take unless set otherwise, in milliseconds. */
export const DURATIONS = table("durations") as Readonly<Record<DurationName, number>>;
