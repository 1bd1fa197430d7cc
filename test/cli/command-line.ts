import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import execa from "execa";
import { bin } from "../../package.json";
import type { Emulator } from "../../src/emulator/index.js";
import { CHECKOUT, temporaryFolder } from "../engine/folders.js";

/** The built command, and machines to run it on that know only this emulator. */
export function commandLine(service: Emulator) {
  /** A home folder that is also the whole PATH, with a stand-in for the Pulumi CLI. */
  function machine({ cli = "v3.277.0", config = {}, files = {} } = {}) {
    const home = temporaryFolder();
    const script = `#!/bin/sh\nif [ "$1" = version ]; then echo ${cli}; else echo '${JSON.stringify(config)}'; fi\n`;
    for (const [name, content] of Object.entries({ pulumi: script, ...files })) {
      mkdirSync(join(home, name, ".."), { recursive: true });
      writeFileSync(join(home, name), content, { mode: 0o700 });
    }
    // Every service's address is the emulator's, so that no setting of a test can lead to a real one.
    const { PLUMBLINE_ARM_URL, AZURE_AUTHORITY_HOST } = service.azureEnv;
    return { HOME: home, PATH: home, PLUMBLINE_SPOT_URL: service.url, PLUMBLINE_ARM_URL, AZURE_AUTHORITY_HOST };
  }

  function plumbline(line: string, env: object = machine()) {
    const args = [join(CHECKOUT, bin["pulumi-plumbline"]), ...line.split(" ")];
    return execa(process.execPath, args, { cwd: CHECKOUT, env, extendEnv: false, reject: false });
  }

  return { machine, plumbline };
}
