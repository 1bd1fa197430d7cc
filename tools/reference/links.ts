import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { anchorsOf } from "./markdown";

const FENCED_CODE = /^ *(`{3,})[^]*?^ *\1/gm;
const INLINE_CODE = /(`+).*?\1/g;
/** The target of `[text](target)` or of `[label]: target`. */
const TARGET = /(?<=\]\(|^\[[^\]^]+\]: +)[^\s)]+/gm;
const ABSOLUTE = /^([a-z][\w+.-]*:|\/\/)/i;

/**
 * The relative links and anchors in these pages that lead nowhere, and each `@link` tag that was left as it is.
 * `read` gives the text of any other file, or `undefined` if there is none.
 */
export function linkFaults(pages: ReadonlyMap<string, string>, read: (file: string) => string | undefined): string[] {
  return [...pages].flatMap(([page, text]) => {
    const prose = text.replace(FENCED_CODE, "").replace(INLINE_CODE, "");
    const tags = (prose.match(/\{@link[^}]*\}/g) ?? []).map(
      (tag) => `${page}: ${tag} names nothing that has a page. Write it as code instead.`,
    );
    const targets = (prose.match(TARGET) ?? []).filter((target) => !ABSOLUTE.test(target));
    const broken = targets.flatMap((target) => {
      const [path, anchor] = target.split("#").map(decodeURIComponent);
      const file = path ? posix.join(path.startsWith("/") ? "." : posix.dirname(page), path) : page;
      const content = pages.get(file) ?? read(file);
      if (content === undefined) return [`${page} links to ${target}, but there is no ${file}.`];
      const isFound = !anchor || !file.endsWith(".md") || anchorsIn(content).includes(anchor);
      return isFound ? [] : [`${page} links to ${target}, but ${file} has no such heading.`];
    });
    return [...tags, ...broken];
  });
}

/** Only Markdown has headings, so a folder or any other file counts as empty. */
export function readTarget(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  return file.endsWith(".md") ? readFileSync(file, "utf8") : "";
}

function anchorsIn(text: string): string[] {
  return anchorsOf(text.replace(FENCED_CODE, "").match(/(?<=^#{1,6} ).+/gm) ?? []);
}
