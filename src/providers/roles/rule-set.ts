import { difference, differenceBy, partition } from "lodash";
import { accountIdOfHost, type Rule, RuleSets, type Version } from "../../api/roles/rule-sets";
import type { JsonObject } from "../../diff";
import { entriesOf, entryKey, type GrantRule } from "../../resources/roles/grant-rules";
import { objectOf, type RuleSetDeclaration, ruleSetDefinition, rulesOn } from "../../resources/roles/rule-set";
import { entriesHandler, type SharedParent } from "../factories/entries-handler";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspaceOrAccount } from "../scopes";
import { unknownCaller } from "../unknown-caller";
import { neededByDeployer } from "./own-management";

type RuleSetStep = Step<RuleSetDeclaration, RuleSets>;

interface Named extends SharedParent {
  readonly name: string;
}

export const ruleSet = entriesHandler<RuleSetDeclaration, RuleSets, Named, undefined>({
  definition: ruleSetDefinition,
  scope: inWorkspaceOrAccount((http, account) => new RuleSets(http, account?.accountId)),

  async parentOf(step) {
    const object = objectOf(step.args);
    const name = step.args.name ?? `accounts/${await accountIdOf(step)}/${object}/ruleSets/default`;
    return { id: object, claimedAs: [rulesOn(object)], name };
  },

  isReady: async ({ api }, { name }) => (await api.read(name)) !== undefined,

  noParent: (args) =>
    `has no rule set, as ${objectOf(args)} was not found. Check it. A service principal goes by its application id, and ` +
    `a group must be the account's.`,

  async read(step, { name }) {
    const { api, args, applied, declared } = step;
    const version = await api.read(name, storedEtag(step));
    if (!version) return undefined;
    const entries = entriesOf(version.grant_rules);
    // What `exclusive` must leave is no drift.
    const foreign = args.exclusive ? differenceBy(entries, args.grantRules, applied?.grantRules ?? [], entryKey) : [];
    const spared = (await sparedOf(step, foreign, args.grantRules)) ?? [];
    return { value: { ...declared, grantRules: difference(entries, spared) }, raw: undefined };
  },

  async update(step, { name }) {
    const [grants, revokes] = partition(step.edits, ({ value }) => value !== undefined);
    const joining = grants.map(({ value }) => value as GrantRule);
    const version = await change(
      step,
      name,
      joining,
      revokes.map(({ path: [, key = ""] }) => key),
    );
    if (!version) throw new Refusal("lost its object during the deploy. Deploy with --refresh.");
    // The lifecycle checks the grants against the answer. An entry that is spared stays on purpose.
    const value: JsonObject = { ...step.declared, grantRules: entriesOf(version.grant_rules) };
    return { outputs: { etag: version.etag }, value, settled: revokes };
  },

  async remove(step, { name }, keys) {
    await change(step, name, [], keys);
  },
});

const storedEtag = ({ outputs }: RuleSetStep): string | undefined => outputs.etag as string | undefined;

async function accountIdOf({ api, args }: RuleSetStep): Promise<string> {
  const accountId = args.account?.accountId ?? args.workspace?.accountId ?? (await accountIdOfHost(api.http));
  if (accountId) return accountId;
  throw new Refusal(
    "needs the account's id for the name of its rule set, and the workspace does not tell it. Give workspace.accountId.",
  );
}

async function sparedOf(
  { api, args }: RuleSetStep,
  leaving: readonly GrantRule[],
  staying: readonly GrantRule[],
): Promise<GrantRule[] | undefined> {
  return args.account ? [] : neededByDeployer(api.http, leaving, staying);
}

function change(
  step: RuleSetStep,
  name: string,
  joining: readonly GrantRule[],
  leavingKeys: readonly string[],
): Promise<Version | undefined> {
  let hasWarned = false;
  return step.api.change(name, storedEtag(step), async (rules) => {
    const [leaving, staying] = partition(entriesOf(rules), (entry) => leavingKeys.includes(entryKey(entry)));
    const added = differenceBy(joining, staying, entryKey);
    const spared = await sparedOf(step, leaving, [...staying, ...added]);
    if (!spared) throw new Refusal(unknownCaller("a manager's role"));
    if (spared.length > 0 && !hasWarned) {
      hasWarned = true;
      const kept = step.fields(spared.map((entry) => ({ path: ["grantRules", entryKey(entry)] })));
      step.warn(`keeps ${kept}, so that the one who deploys stays a manager. Another manager can remove that.`);
    }
    const removed = difference(leaving, spared);
    return added.length + removed.length > 0 ? merged(rules, added, removed) : undefined;
  });
}

/** Others' rules go back as they were read, with any field that the library does not know. */
function merged(rules: readonly Rule[], added: readonly GrantRule[], removed: readonly GrantRule[]): Rule[] {
  const gone = new Set(removed.map(entryKey));
  const result = rules.map((rule) => ({
    ...rule,
    principals: rule.principals.filter((principal) => !gone.has(entryKey({ ...rule, principals: [principal] }))),
  }));
  for (const { role, principals } of added) {
    const rule = result.find((each) => each.role === role);
    if (rule) rule.principals.push(...principals);
    else result.push({ role, principals: [...principals] });
  }
  return result.filter(({ principals }) => principals.length > 0);
}
