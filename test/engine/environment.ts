import { delimiter, dirname, join } from "node:path";
import _ from "lodash";
import { findPulumi } from "../../tools/pulumi/find.js";
import { keyServiceEnvironment } from "./secrets.js";

/** Variables to set. `undefined` takes one away. */
export type Environment = Readonly<Record<string, string | undefined>>;

const developers = { ...process.env };

/** All that a run takes from the developer's environment, so that no credential and no proxy can come along. */
const INHERITED = ["TMPDIR", "TEMP", "TMP", "LANG", "TZ", "USER", "USERNAME", "SystemRoot", "PATHEXT"];

export const pulumiCli = _.once(() => findPulumi({ env: developers }));

export async function isolatedEnvironment(home: string): Promise<Environment> {
  return {
    ..._.pick(developers, INHERITED),
    ...(await keyServiceEnvironment()),
    PATH: [dirname(pulumiCli()), dirname(process.execPath), developers.PATH].join(delimiter),
    HOME: home,
    USERPROFILE: home,
    PULUMI_HOME: join(home, ".pulumi"),
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS: "true",
    // `--event-log` is one of the debug commands.
    PULUMI_DEBUG_COMMANDS: "true",
    // Google's sign-in library would otherwise look for a metadata server.
    METADATA_SERVER_DETECTION: "none",
    // A run lasts a second or two, so collecting the engine's garbage is wasted work.
    GOGC: "400",
  };
}

const borrowed: Environment[] = [];
let own: Environment = {};

/** Makes `env` the whole of `process.env` while `work` runs. Where two overlap, the later one holds. */
export async function withEnvironment<T>(env: Environment, work: () => Promise<T>): Promise<T> {
  if (borrowed.length === 0) own = { ...process.env };
  borrowed.push(env);
  become(env);
  try {
    return await work();
  } finally {
    borrowed.splice(borrowed.indexOf(env), 1);
    become(borrowed.at(-1) ?? own);
  }
}

function become(env: Environment): void {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, _.omitBy(env, _.isUndefined));
}
