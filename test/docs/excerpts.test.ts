// `tools/check-samples.ts` compiles the `ts` samples against the public package, so it cannot check the library's own
// code. Such a sample is fenced as `typescript`, and names its source in a comment above it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const ROOT = join(__dirname, "../..");
const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const unindented = (code: string) => code.replace(/^ +/gm, "");

const excerpts = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .flatMap((page) =>
    [...read(`docs/${page}`).matchAll(/(?:<!-- from (\S+) -->\s+)?```typescript\n([^]*?)```/g)].map(
      ([, source, code]) => ({ page, source, code }),
    ),
  );

test.each(excerpts)("$page quotes $source as it is", ({ source, code }) => {
  expect(source).toBeDefined();
  expect(unindented(read(source))).toContain(unindented(code));
});
