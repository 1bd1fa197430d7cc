import { join } from "node:path";
import type { JWTInput } from "google-auth-library";
import { z } from "zod";
import { SignInError } from "../../errors";
import type { Runtime } from "../../runtime";
import { readTextFile } from "../../text-file";
import { expandHome } from "../profiles";
import { reading } from "../settings";

const Key = z.looseObject({ type: z.string() });

/** Reads a Google credentials file, given as its path or its text. `setting` names it, since errors never quote it. */
export function readKey(runtime: Runtime, setting: string, given: string): JWTInput {
  const text = given.startsWith("{") ? given : fileText(runtime, setting, given);
  try {
    return Key.parse(JSON.parse(text));
  } catch {
    throw new SignInError(`${setting} is not the JSON of a Google key. Give the file as Google made it, or its path.`);
  }
}

/** The application default credentials that are in a file. */
export function defaultKey(runtime: Runtime): JWTInput | undefined {
  const { GOOGLE_APPLICATION_CREDENTIALS: named, CLOUDSDK_CONFIG, APPDATA } = runtime.env;
  if (named) return readKey(runtime, "GOOGLE_APPLICATION_CREDENTIALS", named.trim());
  const folder = CLOUDSDK_CONFIG || join(APPDATA || expandHome(runtime, "~/.config"), "gcloud");
  const file = join(folder, "application_default_credentials.json");
  const text = reading(file, () => readTextFile(file));
  return text === undefined ? undefined : readKey(runtime, file, text.trim());
}

function fileText(runtime: Runtime, setting: string, path: string): string {
  // What is taken for a path may be a key in quotes or in base64.
  const mayBeKey = path.length > 255 || /["{]/.test(path);
  const text = mayBeKey ? undefined : reading(setting, () => readTextFile(expandHome(runtime, path)));
  if (text !== undefined) return text;
  throw new SignInError(`${setting} is neither the JSON of a Google key nor the path of a file that exists.`);
}
