import { Command } from "commander";
import { doctorCommand } from "./doctor/command";
import { driftCommand } from "./drift/command";
import { emulator } from "./emulator";
import { exportCommand } from "./export/command";
import { manifest } from "./manifest";

export function plumbline(): Command {
  return new Command("plumbline")
    .description(
      "Adopt what you have, see what others changed, check a set-up, and try programs offline with pulumi-plumbline.",
    )
    .version(manifest.version)
    .addCommand(exportCommand())
    .addCommand(driftCommand())
    .addCommand(doctorCommand())
    .addCommand(emulator());
}
