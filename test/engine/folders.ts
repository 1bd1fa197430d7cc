import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const CHECKOUT = resolve(__dirname, "../..");

let root: string | undefined;

/** An empty folder that is removed after the test file's last test. */
export function temporaryFolder(): string {
  root ??= realpathSync(mkdtempSync(join(tmpdir(), "plumbline-test-")));
  return mkdtempSync(join(root, "t"));
}

afterAll(() => {
  if (root) rmSync(root, { recursive: true, force: true, maxRetries: 3 });
});
