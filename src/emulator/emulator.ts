import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import _ from "lodash";
import { setUpCatalog } from "./catalog/service";
import { type Clock, CLOCK_MODES, type ClockMode } from "./kernel/clock";
import { Dispatcher, type LoggedRequest } from "./kernel/dispatcher";
import type { Injection } from "./kernel/faults";
import { Kernel } from "./kernel/kernel";
import { refuseUnknown } from "./kernel/lookup";
import type { Service } from "./kernel/service";
import { type Cloud, CLOUDS } from "./kernel/workspace";
import {
  type DurationName,
  DURATIONS,
  type Environment,
  type ServiceHandles,
  SERVICES,
  SWITCHES,
  type SwitchName,
  type WorkspaceHandles,
} from "./services";

export interface EmulatorOptions {
  /** Any free port by default. */
  port?: number;
  /** The cloud of the default workspace: `aws` by default. */
  cloud?: Cloud;
  /** `real` by default. */
  clock?: ClockMode;
  /** Real time that each request takes. */
  latencyMs?: number;
  /** Start with a metastore, attached to the default workspace, of which the deployer is the admin. */
  metastore?: boolean;
  /** See `SWITCHES`. All are off by default. */
  switches?: Partial<Record<SwitchName, boolean>>;
  /** See `DURATIONS`. */
  durations?: Partial<Record<DurationName, number>>;
}

/** Acts in one workspace as someone else would, with no entry in the request log. */
export type WorkspaceHandle = WorkspaceHandles & { workspaceId: string; cloud: Cloud };

interface Controls {
  url: string;
  accountId: string;
  /** The variables that point a program at the emulator. */
  env: Environment;
  clock: Clock;
  /** May be changed while the emulator runs. */
  switches: Record<SwitchName, boolean>;
  /** May be changed while the emulator runs. */
  durations: Record<DurationName, number>;
  /** Every request received, in order. */
  requests: readonly LoggedRequest[];
  /** The writes received, refused ones too, such as `POST /api/2.1/clusters/resize`. */
  writes(): string[];
  clearLog(): void;
  inject(injection: Injection): void;
  clearFaults(): void;
  workspace(id: string | number | bigint): WorkspaceHandle;
  /** Adds an empty workspace, which the OAuth client may enter and the personal token may not. */
  addWorkspace(cloud?: Cloud): WorkspaceHandle;
  removeWorkspace(id: string | number | bigint): void;
}

interface Lifetime {
  /** Back to how it started, at the same address and with the same credentials. */
  reset(): void;
  close(): Promise<void>;
}

interface StartingMetastore {
  /** The id of the metastore that `metastore: true` starts with. */
  metastoreId: string | undefined;
}

export type Emulator = Controls & Lifetime & ServiceHandles & WorkspaceHandle & StartingMetastore;

function boot(url: string, options: EmulatorOptions): { dispatcher: Dispatcher; api: Omit<Emulator, keyof Lifetime> } {
  const { cloud = "aws", clock = "real", latencyMs = 0 } = options;
  const switches = _.defaults(
    { ...options.switches },
    _.mapValues(SWITCHES, () => false),
  );
  const durations = _.defaults({ ...options.durations }, DURATIONS);
  const kernel = new Kernel({ url, cloud, clock, switches, durations });
  const dispatcher = new Dispatcher(kernel, latencyMs);
  const started = SERVICES.map((service: Service) => service.start(kernel));

  const workspace: Controls["workspace"] = (id) => {
    const found = kernel.workspaces.get(String(id));
    if (!found) throw new Error(`The emulator has no workspace ${id}.`);
    const handles = started.map((service) => service.workspaceHandles?.(found));
    return Object.assign({ workspaceId: found.id, cloud: found.cloud }, ...handles) as WorkspaceHandle;
  };
  const controls: Controls = {
    url,
    accountId: kernel.accountId,
    env: Object.assign({}, ...started.map((service) => service.env)) as Environment,
    clock: kernel.clock,
    switches,
    durations,
    requests: dispatcher.log,
    writes: () => dispatcher.log.filter(({ write }) => write).map(({ method, path }) => `${method} ${path}`),
    clearLog: () => void dispatcher.log.splice(0),
    inject: (injection) => dispatcher.faults.inject(injection),
    clearFaults: () => dispatcher.faults.clear(),
    workspace,
    addWorkspace: (itsCloud = cloud) => workspace(kernel.addWorkspace(itsCloud).id),
    removeWorkspace: (id) => void kernel.workspaces.delete(workspace(id).workspaceId),
  };
  const handles = Object.assign({}, ...started.map((service) => service.handles)) as ServiceHandles;
  const metastoreId = setUpCatalog(kernel, [handles.clientId, handles.entra.clientId], options.metastore);
  return { dispatcher, api: { ...workspace(kernel.defaultWorkspace.id), ...handles, ...controls, metastoreId } };
}

/** Starts stand-ins for the services, on 127.0.0.1 only, with one empty workspace. */
export async function startEmulator(options: EmulatorOptions = {}): Promise<Emulator> {
  refuseUnknown("switch", Object.keys(options.switches ?? {}), Object.keys(SWITCHES));
  refuseUnknown("duration", Object.keys(options.durations ?? {}), Object.keys(DURATIONS));
  refuseUnknown("cloud", options.cloud ? [options.cloud] : [], CLOUDS);
  refuseUnknown("clock", options.clock ? [options.clock] : [], CLOCK_MODES);

  // Idle connections stay open, so that only an injected fault ever drops one under a client.
  // An upload may take any time.
  const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 });
  await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  let running = boot(url, options);
  server.on("request", (incoming, response) => {
    running.dispatcher.serve(incoming, response).catch(() => response.destroy());
  });

  const emulator: Emulator = {
    ...running.api,
    reset() {
      running = boot(url, options);
      Object.assign(emulator, running.api);
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return emulator;
}
