import { Command } from "commander";
import { doctorCommand } from "./doctor/command";
import { emulator } from "./emulator";
import { exportCommand } from "./export/command";
import { manifest } from "./manifest";

export function plumbline(): Command {
  return new Command("plumbline")
    .description("Adopt what you have, check a set-up, and try programs offline with pulumi-plumbline.")
    .version(manifest.version)
    .addCommand(exportCommand())
    .addCommand(doctorCommand())
    .addCommand(emulator());
}
