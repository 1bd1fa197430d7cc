import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { attempt } from "lodash";
import { parseKeepingDigits } from "../../api/json";
import { isObject, stableText, type Value } from "../../diff";
import type { DashboardDeclaration } from "../../resources/sql/dashboard";
import { sizeOfLocalFile } from "../local-file";

/** No dashboard comes near this size, and parsing a larger file would take much of the machine's memory. */
const MAX_FILE_MIB = 32;

const EXPORT_IT = "Export the dashboard from the workspace as a .lvdash.json file, and use that.";

export interface Content {
  /** What is sent. */
  readonly text: string;
  /** The same for the same JSON, so that neither a formatter nor a checkout with CRLF changes it. */
  readonly hash: string;
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** The declared dashboard. It throws if that is not a JSON object. */
export async function contentOf(
  args: Pick<DashboardDeclaration, "filePath" | "serializedDashboard">,
): Promise<Content> {
  const { filePath, serializedDashboard: given } = args;
  if (filePath !== undefined) return parsed(`filePath (${filePath})`, await textOf(filePath));
  return parsed("serializedDashboard", typeof given === "string" ? given : JSON.stringify(given));
}

/** The hash that this text would have as declared content, if it could be declared. */
export function hashOfJson(text: string): string | undefined {
  const content = attempt(() => parsed("", text));
  return content instanceof Error ? undefined : content.hash;
}

async function textOf(filePath: string): Promise<string> {
  if ((await sizeOfLocalFile("filePath", filePath)) > MAX_FILE_MIB * 1024 * 1024)
    throw new Error(
      `filePath (${filePath}) is over the limit of ${MAX_FILE_MIB} MiB. Check that it is the right file.`,
    );
  const bytes = await readFile(filePath);
  // A lenient decoder would put marks in the place of accented letters, and the dashboard would show them.
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  if (typeof text === "string" && !text.includes("\0")) return text;
  throw new Error(`filePath (${filePath}) is not UTF-8 text; it may be UTF-16. Save it as UTF-8.`);
}

function parsed(subject: string, given: string): Content {
  const text = given.replace(/^\uFEFF/, "");
  let value: Value;
  try {
    value = parseKeepingDigits(text) as Value;
  } catch (error) {
    // The parser's own message may quote the content, which may be secret, so only the place is taken from it.
    throw new Error(`${subject} is not valid JSON${placeOfFault(text, error as Error)}. ${EXPORT_IT}`);
  }
  if (!isObject(value)) throw new Error(`${subject} does not hold a JSON object. ${EXPORT_IT}`);
  // The service may take this for a dashboard with no pages, and publish that over the real one.
  if ("serialized_dashboard" in value)
    throw new Error(`${subject} holds an answer of the API, with the dashboard in serialized_dashboard. ${EXPORT_IT}`);
  return { text, hash: sha256(stableText(value)) };
}

function placeOfFault(text: string, { message }: Error): string {
  const position = /at position (\d+)/.exec(message)?.[1];
  return position === undefined ? "" : `, at line ${text.slice(0, Number(position)).split("\n").length}`;
}
