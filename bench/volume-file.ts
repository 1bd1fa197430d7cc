import { createHash, randomBytes } from "node:crypto";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Measures, unchangedDeploy, withTrial } from "./trial.js";

const MEBIBYTES = 1024;
const PATH = "/Volumes/main/default/libs/jars/large.jar";

/** Adds so many mebibytes to a file, and the same to its hash. */
function grow(file: string, hash: ReturnType<typeof createHash>, mebibytes: number): void {
  const block = randomBytes(2 ** 20);
  for (let written = 0; written < mebibytes; written++) {
    appendFileSync(file, block);
    hash.update(block);
  }
}

function cellsOf(deploy: string, { requests, seconds, providerMegabytes }: Measures): (string | number)[] {
  const sentBytes = requests.reduce((sum, { upload }) => sum + (upload?.size ?? 0), 0);
  return [deploy, (sentBytes / 2 ** 20).toFixed(0), seconds.toFixed(1), providerMegabytes.toFixed(0)];
}

/** Uploads one large file to a volume, deploys it unchanged, and uploads a new version whose first attempt fails. */
export async function volumeFileTable(): Promise<{ titles: string[]; rows: (string | number)[][] }> {
  const folder = mkdtempSync(join(tmpdir(), "plumbline-volume-file-"));
  const source = join(folder, "large.jar");
  const hash = createHash("sha256");
  try {
    grow(source, hash, MEBIBYTES);
    const rows = await withTrial({ program: "volume-file", config: { source }, metastore: true }, async (trial) => {
      const [created, unchanged] = [await trial.up(), await unchangedDeploy(trial)];
      grow(source, hash, 1);
      trial.emulator.inject({ method: "PUT", path: /\/fs\/files\//, fault: { status: 503 } });
      const retried = await trial.up();
      if (trial.emulator.volumeFiles.get(PATH).sha256 !== hash.digest("hex"))
        throw new Error("The volume does not hold what was uploaded.");
      return [
        cellsOf("Create", created),
        cellsOf("Unchanged, with refresh", unchanged),
        cellsOf("Changed, with one retry", retried),
      ];
    });
    return { titles: ["A volume file of 1 GiB", "Sent, MiB", "Time, s", "Memory, MB"], rows };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
