import type { Command } from "commander";
import { emulatorCommand } from "../emulator/command";

/** The one place outside `src/emulator/` that knows of it. */
export function emulator(): Command {
  return emulatorCommand("emulator").summary("run stand-ins for the services on this machine");
}
