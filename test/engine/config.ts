import { writeFileSync } from "node:fs";
import _ from "lodash";
import { encrypt, SECRETS_PROVIDER } from "./secrets.js";

/** Stack config by full key. `{ secret }` is stored encrypted; `undefined` takes a key away. */
export type Config = Readonly<Record<string, string | number | boolean | { secret: string } | undefined>>;

/** Waits and rate limits to suit a service on loopback. */
export const QUICK: Config = {
  "plumbline:rateLimit": 1000,
  "plumbline:pollSeconds": 0.05,
  "plumbline:retryPauseSeconds": 0.02,
};

/** Writes a stack's settings file. JSON is YAML. */
export function writeConfig(file: string, values: Config): void {
  const config = _.mapValues(_.omitBy(values, _.isUndefined), (value) =>
    typeof value === "object" ? { secure: encrypt(value.secret) } : String(value),
  );
  writeFileSync(file, JSON.stringify({ ...SECRETS_PROVIDER, config }));
}
