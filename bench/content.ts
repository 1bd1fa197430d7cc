import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import _ from "lodash";
import { type Measures, unchangedDeploy, withTrial } from "./trial.js";

const LINE_BYTES = 64;

export interface Content {
  readonly mebibytes: number;
  /** The text is a secret `content`, and else it is a `source` file. */
  readonly isSecret: boolean;
}

/** Deploys one large workspace file, and then deploys it again with refresh, which reads it back. */
export async function measureContent(content: Content): Promise<Record<"create" | "unchanged", Measures>> {
  const folder = mkdtempSync(join(tmpdir(), "plumbline-content-"));
  const source = join(folder, "large.txt");
  // No two lines are alike, since each line of a secret is scrubbed from messages by itself.
  const line = (index: number): string => `${createHash("sha256").update(String(index)).digest("hex").slice(1)}\n`;
  writeFileSync(source, _.times((content.mebibytes * 2 ** 20) / LINE_BYTES, line).join(""));
  try {
    return await withTrial({ program: "file", config: { source, secret: content.isSecret } }, async (trial) => ({
      create: await trial.up(),
      unchanged: await unchangedDeploy(trial),
    }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
