import { Command } from "commander";
import { doctorCommand } from "./doctor/command";
import { driftCommand } from "./drift/command";
import { emulator } from "./emulator";
import { exportCommand } from "./export/command";
import { manifest } from "./manifest";

/** It goes by the package's name, because `npx` fetches the package of a command's name where none is installed. */
export function plumbline(): Command {
  return new Command(manifest.name)
    .description("Adopt what you have, see what others changed, check a set-up, and try programs offline.")
    .version(manifest.version)
    .addCommand(exportCommand())
    .addCommand(driftCommand())
    .addCommand(doctorCommand())
    .addCommand(emulator());
}
