// A script can be declared as text or as Base64. The diff sees one field for both, so that only its bytes count.
import { isUtf8 } from "node:buffer";
import { isObject, type Json, type JsonObject, member, UNKNOWN } from "../../diff";

export const LAUNCH = "compute.launchSpecification";
export const SCRIPTS = ["userData", "shutdownScript"] as const;

/** Tools that encode often wrap their lines. */
export function isBase64(text: string): boolean {
  return Buffer.from(text, "base64").toString("base64") === text.replace(/\s/g, "");
}

/** A script as the diff sees it: its text, or `{ base64 }` if its bytes are not text. */
export function decodeScript(base64: string): Json {
  const bytes = Buffer.from(base64, "base64");
  return isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString("base64") };
}

/** The reverse of {@link decodeScript}. */
export function encodeScript(script: Json): Json {
  return typeof script === "string" ? Buffer.from(script).toString("base64") : (member(script, "base64") ?? null);
}

/** Moves each script that is declared as Base64 into the plain field. */
export function withDecodedScripts(group: JsonObject): JsonObject {
  const { compute } = group;
  const declared = member(compute, "launchSpecification");
  if (!isObject(compute) || !isObject(declared)) return group;
  const launchSpecification = SCRIPTS.reduce((launch: JsonObject, field): JsonObject => {
    const { [`${field}Base64`]: encoded, ...others } = launch;
    if (typeof encoded !== "string") return launch;
    return { ...others, [field]: encoded === UNKNOWN ? UNKNOWN : decodeScript(encoded) };
  }, declared);
  return { ...group, compute: { ...compute, launchSpecification } };
}
