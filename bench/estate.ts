import { rmSync } from "node:fs";
import { writeTree } from "./folder.js";
import { type Measures, unchangedDeploy, withTrial } from "./trial.js";

/** An unchanged deploy of the 2,131 resources of `project/estate.js`, and an export of the workspace that they fill. */
export async function measureEstate(): Promise<Record<"unchanged" | "exported", Measures>> {
  const { source } = writeTree({ files: 300, directories: 10 });
  try {
    return await withTrial({ program: "estate", config: { source }, metastore: true }, async (trial) => {
      await trial.setUp();
      return { unchanged: await unchangedDeploy(trial), exported: await trial.exportAll() };
    });
  } finally {
    rmSync(source, { recursive: true });
  }
}
