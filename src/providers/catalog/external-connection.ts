// Every update of a connection but a change of owner must hold all of its options, which replace those that it had. Reads
// hide the secret ones, so those come from the program, and the others from the connection as it is.
import { difference, isEmpty, omit } from "lodash";
import { catalogsUsing } from "../../api/catalog/dependents";
import { KINDS } from "../../api/catalog/kinds";
import type { Securable, UnityCatalog } from "../../api/catalog/unity-catalog";
import type { JsonObject, Value } from "../../diff";
import { isSecretOption, optionNames } from "../../resources/catalog/connection-options";
import {
  type ExternalConnectionDeclaration,
  externalConnectionDefinition,
} from "../../resources/catalog/external-connection";
import type { UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { securableHandler } from "./securable";
import type { SecurableStep } from "./securable-type";

type Update = UpdateStep<ExternalConnectionDeclaration, UnityCatalog, Securable>;

/** Options that the service adds, and refuses to take back. */
const ADDED = ["access_token_expiration", "pem_private_key_expiration_epoch_sec"];
const ADDED_TO_BUILT_IN_HIVE = ["host", "port", "database", "home_workspace_id"];

/** The values of `credential_type` that show that a connection holds a secret. */
const HOLDS_A_SECRET = /PASSWORD|TOKEN|PRIVATE_KEY|OAUTH/;

export const externalConnection = securableHandler({
  definition: externalConnectionDefinition,
  kind: KINDS.connection,
  toRequest: (fields, step, live) => (live ? withAllOptions(fields, step as Update) : fields),
  toValue: withDroppedSecrets,
  outputsOf: ({ url }) => ({ url: url as Value }),
  dependents: { list: catalogsUsing, isUnguarded: true },
});

function withAllOptions(fields: JsonObject, step: Update): JsonObject {
  const all = (step.target.options ?? {}) as JsonObject;
  const added = all.builtin === "true" ? [...ADDED, ...ADDED_TO_BUILT_IN_HIVE] : ADDED;
  const options = omit(all, [...difference(added, optionNames(step.args.options)), ...droppedSecrets(step)]);
  const { secrets } = step.target;
  if (isEmpty(secrets)) refuseToEraseSecrets(step, options);
  return { ...(!isEmpty(secrets) && { secrets }), ...fields, options };
}

/** If the connection signs in with a secret and the program has none to send or to remove, that secret is someone else's. */
function refuseToEraseSecrets({ args, live, edits }: Update, options: JsonObject): void {
  const { credential_type: type } = live.raw;
  if (args.forceUpdate || typeof type !== "string" || !HOLDS_A_SECRET.test(type)) return;
  const edited = edits.flatMap(({ path: [field, name = ""] }) =>
    field === "options" || field === "secrets" ? name : [],
  );
  if ([...optionNames(options), ...edited].some((name) => name !== "user" && isSecretOption(name))) return;
  throw new Refusal(
    `was not updated, as that would erase the secret with which it signs in (${type}): an update replaces all options, ` +
      `and reads hide that one. Declare it in options. To erase it all the same, set forceUpdate: true.`,
  );
}

function droppedSecrets(step: SecurableStep<ExternalConnectionDeclaration>): string[] {
  const earlier = [...optionNames(step.applied?.options), ...step.pendingIn("options")];
  return difference(earlier, optionNames(step.args.options)).filter(isSecretOption);
}

/** A secret option that is no longer declared is taken to be there still, so that its removal is written. */
function withDroppedSecrets(value: JsonObject, step: SecurableStep<ExternalConnectionDeclaration>): JsonObject {
  const dropped = droppedSecrets(step);
  const standIns = Object.fromEntries(dropped.map((name) => [name, "hidden"]));
  return dropped.length > 0 ? { ...value, options: { ...(value.options as JsonObject), ...standIns } } : value;
}
