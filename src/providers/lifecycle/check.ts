import { isEqual, pick, pickBy } from "lodash";
import { compact, type JsonObject, member, withoutKeys } from "../../diff";
import { type Context, documentOf, faultsIn, nameIn, NOTES, type Notes } from "../../resources/core";
import type { AnyHandler } from "../handler";
import type { Deployment } from "./deployment";
import { deletionNote } from "./last-removals";
import { Operation } from "./operation";
import { register } from "./registration";
import { warnOfSecretIds } from "./secret-ids";
import { withKeptSecrets } from "./secrets";
import { allowedWordsOf, warnOfSoftRules } from "./soft-warnings";
import { type Declaration, readInputs } from "./state";
import { parseTimeout } from "./timeouts";

/** Validates the inputs, and completes them with what is recorded, defaulted or computed. It makes no call. */
export async function check(
  deployment: Deployment,
  handler: AnyHandler,
  olds: JsonObject,
  { args: given, notes }: Declaration,
  context: Context = {},
): Promise<{ inputs: JsonObject } | { faults: string[] }> {
  const { definition, scope } = handler;
  const old = olds[NOTES] === undefined ? undefined : readInputs(olds);
  // The second check of a replacement gets no old inputs, and must come to the same defaults as the first.
  const recorded = deployment.registrations.get(notes.urn)?.defaults ?? pick(old?.args, old?.notes.defaulted ?? []);
  const defaults = {
    ...defaultsOf(deployment, handler, { args: given, notes }, recorded),
    // Under `ignoreChanges` the engine hands a recorded default back as if the program gave it.
    ...pickBy(recorded, (value, field) => ignores(notes, field) && isEqual(value, given[field])),
  };

  const declared = withoutKeys({ ...given, ...defaults }, Object.keys(definition.computed ?? {}));
  const faults = faultsIn(definition, declared, {
    ignored: old && notes.ignoreChanges,
    allowedWords: allowedWordsOf(deployment.runtime),
  });
  for (const field of definition.inId?.filter((name) => notes.secrets?.some(([first]) => first === name)) ?? []) {
    faults.push(
      `${field} is secret, but becomes part of the id, which is never encrypted. Pass it through pulumi.unsecret.`,
    );
  }
  if (faults.length > 0) return { faults };
  Object.values(notes.timeouts ?? {}).forEach(parseTimeout);

  const completed = { ...given, ...defaults };
  const normalised = scope.normalise?.(completed) ?? completed;
  const warnings: string[] = [];
  const computed = (await handler.computed?.(completed, (message) => void warnings.push(message))) ?? {};
  const args = compact({ ...normalised, ...computed });
  const defaulted = Object.keys(defaults).sort();
  const checked: Notes = {
    ...withKeptSecrets({ args: given, notes }, old ?? (context.stored && readInputs(context.stored))),
    ...(defaulted.length > 0 && { defaulted }),
    ...deletionNote(definition, args, context),
  };
  scope.confirm?.(args, defaulted, deployment.runtime);

  const { withheld = [] } = definition;
  const op = new Operation(deployment, handler, { args, notes: checked });
  warnOfSecretIds(op);
  warnOfSoftRules(op, old?.args);
  if (!isEqual(computed, pick(old?.args, Object.keys(computed)))) for (const message of warnings) op.warn(message);
  register(op, old && olds, { context, defaults, withheld: pick(args, withheld) });
  return { inputs: { ...withoutKeys(args, withheld), [NOTES]: checked as unknown as JsonObject } };
}

function ignores({ ignoreChanges = [] }: Notes, field: string): boolean {
  return ignoreChanges.includes("*") || ignoreChanges.includes(field);
}

function defaultsOf(
  { runtime }: Deployment,
  { definition, scope }: AnyHandler,
  { args, notes }: Declaration,
  recorded: JsonObject,
): JsonObject {
  const declared = documentOf({ ...definition, expand: undefined }, args);
  const { nameField, overName } = definition;
  const name: JsonObject = nameField && !(overName && declared[overName]) ? { [nameField]: nameIn(notes.urn) } : {};
  const ambient = scope.defaults?.(args, runtime) ?? {};
  // What can be in a workspace or in an account leaves the recorded workspace once it is in an account.
  const kept =
    declared.account === undefined && !("account" in ambient) ? recorded : withoutKeys(recorded, ["workspace"]);
  const defaults = { ...name, ...ambient, ...kept };
  return compact(Object.fromEntries(Object.entries(defaults).filter(([key]) => member(declared, key) === undefined)));
}
