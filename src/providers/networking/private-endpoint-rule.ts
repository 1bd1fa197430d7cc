import { intersection, omit, partition } from "lodash";
import { isMissing } from "../../api/databricks";
import { LostAnswer } from "../../api/errors";
import { unlessMissing } from "../../api/missing";
import { isActive, type Networking, patchFields, type RuleDetails } from "../../api/networking/networking";
import { compact, type JsonObject, reconcile, type Value } from "../../diff";
import { fromWire, toWire } from "../../resources/core";
import {
  type PrivateEndpointRuleDeclaration,
  privateEndpointRuleDefinition as definition,
  TARGET_FIELDS,
} from "../../resources/networking/private-endpoint-rule";
import { changedFields } from "../factories/changed-fields";
import { declarable } from "../factories/declarable";
import type { CreateStep, Handler } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { created, isCreating, outputsOf, reportState, type RuleStep } from "./rule-states";
import { networkingScope } from "./scope";

/** The rule was made, and its endpoint has not been seen yet. */
const AWAIT_ENDPOINT = "wait for the endpoint";
/** The rule is to be switched on, which the service allows only once it is approved. */
const ENABLE = "enable";

/** For how long a rule is sought after a create with no answer. One that timed out can take over a minute to finish. */
const SLOW_CREATE_MS = 3 * 60_000;

export const privateEndpointRule: Handler<PrivateEndpointRuleDeclaration, Networking, RuleDetails> = {
  definition,
  scope: networkingScope,
  // The rules of a config are created in turn, and the time in that queue counts.
  timeoutMinutes: 60,

  async read(step, id) {
    const [configId, ruleId] = partsOf(id);
    const rules = step.api.rulesOf(configId);
    const rule = await rules.cache.read(ruleId, step);
    if (!rule || !isActive(rule)) return undefined;
    if (step.phase === "adopt" && isCreating(rule)) step.tasks.add(AWAIT_ENDPOINT);
    else if (step.phase === "read") reportState(step, rule);
    return { value: valueOf(step, configId, rule), raw: rule, outputs: outputsOf(rule) };
  },

  find,

  listing: {
    parents: ["networkConnectivityConfigId"],
    isFull: true,
    async list(api, parent) {
      const configId = parent.networkConnectivityConfigId as string;
      const rules = (await api.rulesOf(configId).list()).filter(isActive);
      return rules.map((raw) => ({ id: `${configId}/${raw.rule_id}`, name: raw.rule_id, raw }));
    },
  },

  async create(step) {
    const { api, args, runtime } = step;
    const configId = args.networkConnectivityConfigId;
    // Creates in one config time out when they overlap.
    const turn = ["private endpoint rules", api.http.origin, configId];
    const id = await runtime.inTurn(turn, () => step.once(() => send(step)));
    api.rulesOf(configId).cache.expect(partsOf(id)[1]);

    try {
      const rule = await awaitEndpoint(step, id, "Fix that, and deploy again.");
      // A create ignores `enabled`.
      const needsUpdate = args.enabled !== undefined && args.enabled !== (rule.enabled ?? false);
      return { id, value: valueOf(step, configId, rule), outputs: outputsOf(rule), needsUpdate };
    } catch (error) {
      if (step.tasks.has(AWAIT_ENDPOINT)) step.made(id);
      throw error;
    }
  },

  async update(step) {
    const { api, id, live, tasks, target } = step;
    const [configId, ruleId] = partsOf(id);
    const isUnfinished = tasks.has(AWAIT_ENDPOINT) || isCreating(live.raw);
    const rule = isUnfinished ? await awaitEndpoint(step, id, "Fix that, and deploy with --refresh.") : live.raw;

    const mustWait = target.enabled === true && rule.connection_state !== "ESTABLISHED";
    const [deferred, edits] = partition(step.edits, ({ path }) => mustWait && path[0] === "enabled");
    if (deferred.length > 0) {
      tasks.add(ENABLE);
      step.warn("is not enabled yet, as its connection is not established. The first deploy after that enables it.");
    }
    // The service refuses a mask with a field that this kind of rule lacks, so it names only what changed.
    const fields = toWire(definition.schema, changedFields({ edits, target }));
    if (edits.length > 0) await patchFields(api.rulesOf(configId), ruleId, fields);
    if (deferred.length === 0) tasks.delete(ENABLE);
    return { outputs: outputsOf(rule), settled: deferred };
  },

  delete: (step, id) => remove(step, id),
};

function partsOf(id: string): [configId: string, ruleId: string] {
  const [, configId, ruleId] = /^([^/]+)\/([^/]+)$/.exec(id) ?? [];
  if (configId && ruleId) return [configId, ruleId];
  throw new Error(`"${id}" is not the id of a rule. Write it as "{networkConnectivityConfigId}/{ruleId}".`);
}

function valueOf({ declared, applied }: RuleStep, configId: string, rule: RuleDetails): JsonObject {
  const fields = compact({ ...fromWire(definition.schema, rule), networkConnectivityConfigId: configId });
  return declarable(definition, fields, declared, applied as Value);
}

/** The rules with the declared target. One for S3 must share a bucket with the declared one as well. */
async function find(step: RuleStep, options: { readonly skipCache: boolean }): Promise<string[]> {
  const { api, args, declared, rules } = step;
  const configId = args.networkConnectivityConfigId;
  const wanted = compact(Object.fromEntries(TARGET_FIELDS.map((field) => [field, declared[field]])));
  const isMatch = (rule: RuleDetails): boolean => {
    const live = valueOf(step, configId, rule);
    const buckets = [args.resourceNames ?? [], (live.resourceNames ?? []) as string[]];
    const sharesBucket = buckets.flat().length === 0 || intersection(...buckets).length > 0;
    return isActive(rule) && sharesBucket && reconcile(rules, { applied: wanted, wanted, live }).edits.length === 0;
  };
  const found = await unlessMissing(isMissing, api.rulesOf(configId).cache.find(isMatch, options));
  if (found) return found.map((ruleId) => `${configId}/${ruleId}`);
  throw new Refusal(
    `has no config to go in: the account has none with the id ${configId}. Check networkConnectivityConfigId.`,
  );
}

/** After a lost answer it gives the rule time to appear, so that the lifecycle finds it and sends no second create. */
async function send(step: CreateStep<PrivateEndpointRuleDeclaration, Networking>): Promise<string> {
  const { api, args, declared, runtime } = step;
  const configId = args.networkConnectivityConfigId;
  const body = toWire(definition.schema, omit(declared, "networkConnectivityConfigId", "enabled"));
  try {
    return `${configId}/${(await api.rulesOf(configId).create(body)).rule_id}`;
  } catch (error) {
    if (!(error instanceof LostAnswer)) throw error;
    const deadline = runtime.clock.now() + SLOW_CREATE_MS;
    const poll = async (): Promise<{ done: true } | { status: string }> =>
      (await find(step, { skipCache: true })).length > 0 || runtime.clock.now() >= deadline
        ? { done: true }
        : { status: "looking for the rule, as its create got no answer" };
    // The lifecycle looks once more, and reports a failure to do so along with the lost answer.
    await step.wait(poll, { slowerBy: 5 }).catch(() => undefined);
    throw error;
  }
}

/** Waits for the endpoint. A rule that failed to get one can be neither used nor fixed, and is deleted. */
async function awaitEndpoint(step: RuleStep, id: string, advice: string): Promise<RuleDetails> {
  step.tasks.add(AWAIT_ENDPOINT);
  const rule = await created(step, ...partsOf(id));
  const hasFailed = rule.connection_state === "CREATE_FAILED";
  // What is being adopted is not yet this resource's to delete.
  const isDeleted = hasFailed && step.phase !== "adopt";
  if (isDeleted) await remove(step, id);
  step.tasks.delete(AWAIT_ENDPOINT);
  if (isDeleted)
    throw new Refusal(
      `got no endpoint, and was deleted again: ${rule.error_message ?? "no reason was given"}\n${advice}`,
    );
  reportState(step, rule);
  return rule;
}

async function remove({ api }: RuleStep, id: string): Promise<void> {
  const [configId, ruleId] = partsOf(id);
  const rules = api.rulesOf(configId);
  try {
    await rules.remove(ruleId);
  } catch (error) {
    // A rule that is deactivated already may refuse a second delete.
    const isThere = await rules.get(ruleId).then(
      (rule) => rule !== undefined && isActive(rule),
      () => true,
    );
    if (isThere) throw error;
  }
}
