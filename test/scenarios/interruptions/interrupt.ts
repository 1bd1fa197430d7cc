import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import type { Emulator } from "../../../src/emulator/index.js";
import type { OperationOptions } from "../../engine/index.js";

/** The two processes of one operation. */
export interface Processes {
  readonly engine: ChildProcess;
  readonly provider: { readonly pid: number; readonly ended: Promise<unknown> };
}

/** Resolves once the signal has had its effect. */
export type Interruption = (processes: Processes) => Promise<unknown>;

/** Pulumi starts providers in process groups of their own, so a terminal's signal reaches the engine alone. */
export const ctrlC: Interruption = ({ engine }) =>
  new Promise((resolve) => {
    let printed = "";
    for (const stream of [engine.stdout, engine.stderr])
      stream?.on("data", (text) => (printed += text).includes("^C received") && resolve(undefined));
    engine.kill("SIGINT");
  });

export const ctrlCTwice: Interruption = async (processes) => {
  await ctrlC(processes);
  processes.engine.kill("SIGINT");
  await processes.provider.ended;
};

export const killProvider: Interruption = ({ provider }) => {
  process.kill(provider.pid, "SIGKILL");
  return provider.ended;
};

/** Nothing signals the provider here. Left running, it would go on writing what no state records. */
export const killEngine: Interruption = ({ engine, provider }) => {
  engine.kill("SIGKILL");
  return provider.ended;
};

const sockets: Socket[] = [];
afterAll(() => sockets.forEach((socket) => socket.destroy()));

/** Runs an operation, and interrupts it when the service has carried out the write that `at` names and not yet answered. */
export async function interrupted<T>(
  service: Emulator,
  at: string | { readonly method: string; readonly path: string },
  interruption: Interruption,
  operate: (options: OperationOptions) => Promise<T>,
): Promise<T> {
  const server = createServer((socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const announced = once(server, "connection").then(async ([socket]) => {
    const ended = new Promise((resolve) => socket.on("error", resolve).on("close", resolve));
    const [pid] = await once(socket, "data");
    return { pid: Number(String(pid)), ended };
  });

  let engine: ChildProcess;
  let struck: Promise<unknown> | undefined;
  const after = () => (struck = announced.then((provider) => interruption({ engine, provider })));
  service.inject({ ...(typeof at === "string" ? { path: at } : at), fault: { after } });
  try {
    const result = await operate({
      env: {
        NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, "announce.js"))}`,
        PLUMBLINE_TEST_PORT: String((server.address() as AddressInfo).port),
      },
      onStart: (started) => (engine = started),
    });
    expect(struck).toBeDefined();
    await struck;
    return result;
  } finally {
    server.close();
  }
}
