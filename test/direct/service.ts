import { type Emulator, type EmulatorOptions, startEmulator } from "../../src/emulator/index.js";

/** An emulator for the surrounding file or `describe`, as new in each test. Its clock is manual unless told otherwise. */
export function emulated(options: EmulatorOptions = {}): Emulator {
  const service = {} as Emulator;
  beforeAll(async () => void Object.setPrototypeOf(service, await startEmulator({ clock: "manual", ...options })));
  afterEach(() => service.reset());
  afterAll(() => service.close());
  return service;
}
