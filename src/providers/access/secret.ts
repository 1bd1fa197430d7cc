import { pick } from "lodash";
import { showsInTime } from "../../api/access/confirm";
import { type KeyDetails, type SecretStore, secretStoreOf } from "../../api/access/secrets";
import { compact } from "../../diff";
import { type SecretDeclaration, secretDefinition } from "../../resources/access/secret";
import type { Handler, Outcome, Step, UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";

/** As in the ids of `@pulumi/databricks`, which can thus be imported as they are. */
const JOINT = "|||";

/** The value may not have landed, or the time of its landing is not known. */
const WRITE = "write";

const VALUE_FIELDS = ["stringValue", "bytesValue"] as const;

export const secret: Handler<SecretDeclaration, SecretStore, KeyDetails> = {
  definition: secretDefinition,
  scope: inWorkspace(secretStoreOf),
  idKey: (id) => id.toLowerCase(),
  incarnation: { stored: (outputs) => outputs.lastUpdatedTimestamp, live: (key) => key.last_updated_timestamp },
  timeoutMinutes: 5,

  async read(step, id) {
    const [scope = "", key] = id.split(JOINT);
    if (key === undefined) throw new Refusal(`has an id of the wrong form (${id}). Write it as scope${JOINT}key.`);
    const listed = await step.api.keys(scope).read(key.toLowerCase(), step);
    if (!listed) return undefined;
    // No call shows the value. While the time of the last write is that of ours, it is what was applied.
    const isOurs = listed.last_updated_timestamp === step.outputs.lastUpdatedTimestamp && !step.tasks.has(WRITE);
    return { value: compact({ scope, key, ...(isOurs && pick(step.applied, VALUE_FIELDS)) }), raw: listed };
  },

  async find({ api, args }, options) {
    const found = await api.keys(args.scope).find(({ key }) => key.toLowerCase() === args.key?.toLowerCase(), options);
    return found.length > 0 ? [idOf(args)] : [];
  },

  listing: {
    parents: ["scope"],
    isFull: true,
    async list(api, parent) {
      const scope = parent.scope as string;
      return (await api.keys(scope).all()).map((raw) => ({ id: idOf({ scope, key: raw.key }), name: raw.key, raw }));
    },
  },

  async create(step) {
    const { scope, key = "" } = step.args;
    const id = await step.once(() =>
      step.api.put(scope, key, contentOf(step.args), { once: true }).then(() => idOf(step.args)),
    );
    step.made(id);
    return { id, ...(await stamp(step)) };
  },

  async update(step) {
    const { scope, key = "" } = step.args;
    if (step.edits.length === 0 && !step.tasks.has(WRITE)) return {};
    step.tasks.add(WRITE);
    await step.api.put(scope, key, contentOf(step.args));
    const outcome = await restamp(step);
    step.tasks.delete(WRITE);
    return { ...outcome, settled: step.edits };
  },

  delete: ({ api, args }) => api.deleteSecret(args.scope, args.key ?? ""),
};

function idOf({ scope, key = "" }: SecretDeclaration): string {
  return scope + JOINT + key;
}

function contentOf({ stringValue = "", bytesValue }: SecretDeclaration): string | { base64: string } {
  return bytesValue === undefined ? stringValue : { base64: bytesValue };
}

/** Notes when an overwrite landed, which shows in a later time. Writing the value that the secret has may leave the time. */
async function restamp(step: UpdateStep<SecretDeclaration, SecretStore, KeyDetails>): Promise<Outcome> {
  const { live, args } = step;
  let outcome: Outcome = {};
  const hasLanded = await showsInTime(step.runtime, async () => {
    outcome = await stamp(step);
    return outcome.outputs?.lastUpdatedTimestamp !== live.raw.last_updated_timestamp;
  });
  const hadAnother = VALUE_FIELDS.some(
    (field) => field in live.value && ![undefined, live.value[field]].includes(args[field]),
  );
  if (hasLanded || !hadAnother) return outcome;
  throw new Refusal(
    "is not updated: the service accepted the new value, but still shows the time of the old. Deploy again.",
  );
}

/** Notes when our write landed. */
function stamp(step: Step<SecretDeclaration, SecretStore>): Promise<Outcome> {
  const { scope, key = "" } = step.args;
  return step.wait<Outcome>(async () => {
    const time = (await step.api.keys(scope).fresh(key.toLowerCase()))?.last_updated_timestamp;
    return time === undefined
      ? { status: "waiting for the key to be listed" }
      : { done: { outputs: { lastUpdatedTimestamp: time } } };
  });
}
