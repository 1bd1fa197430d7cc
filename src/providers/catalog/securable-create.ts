import { omit } from "lodash";
import { callerOf } from "../../api/access/caller";
import { ancestorsOf, identityOf } from "../../api/catalog/lineage";
import { isNameTaken, type Securable, type UnityCatalog } from "../../api/catalog/unity-catalog";
import type { Call } from "../../api/http";
import { fullNameOf } from "../../resources/catalog/securable";
import { toWire } from "../../resources/core";
import { type CreateStep, type Creation, Stale } from "../handler";
import { valueOf } from "./securable-read";
import { withTypeAdvice } from "./securable-refusals";
import { outputsOf, type SecurableArgs, type SecurableType } from "./securable-type";

const AFTER_CREATE = ["owner", "isolationMode", "workspaceBindings"];

export async function createSecurable<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: CreateStep<Args, UnityCatalog>,
): Promise<Creation> {
  const { definition, kind, afterCreate = [] } = type;
  const { api, declared } = step;
  const fullName = fullNameOf(step.declared);
  const { metastoreId } = await api.metastore({ mayBeNew: true });
  // These are read first, so that nothing can fail between the create and its entry in state.
  const ancestors = await ancestorsOf(api, kind, fullName);

  const later = [...AFTER_CREATE, ...afterCreate];
  const fields = omit(declared, later);
  const body = toWire(definition.schema, type.toRequest?.(fields, step, undefined) ?? fields);
  let answer: Securable | undefined;
  const { clock } = step.runtime;
  const startedAt = clock.now();
  const send = async (): Promise<string> => {
    answer = await api.siblings(kind, fullName).create(body, shortenedBy(clock.now() - startedAt, type.retryWrite));
    return identityOf(kind, metastoreId, answer).id;
  };
  // One that may have no id of its own is known by its time of creation, which must then differ from its siblings'.
  const mayLackId = kind.idField === "id";
  const sendInTurn = (): Promise<string> => (mayLackId ? step.runtime.inTurn([metastoreId, kind.path], send) : send());
  const id = await step.once(sendInTurn).catch(async (error: unknown) => {
    throw isNameTaken(error) ? new Stale(`${error.message}\n${NAME_TAKEN}`) : await withTypeAdvice(type, step, error);
  });

  const object = answer ?? (await madeByCaller(type, step, fullName));
  const lineage = { metastoreId, fullName, levels: [...ancestors, { ...identityOf(kind, metastoreId, object), id }] };
  const outputs = outputsOf(type, lineage, object);
  return { id, outputs, value: valueOf(type, step, object), needsUpdate: later.some((field) => field in declared) };
}

/** The wait for a turn counts, or creates that share a lasting fault would each be retried in full, one after another. */
function shortenedBy(waitedMs: number, retry: Call["retry"]): Call["retry"] {
  return retry?.forSeconds === undefined
    ? retry
    : { ...retry, forSeconds: Math.max(0, retry.forSeconds - waitedMs / 1000) };
}

const NAME_TAKEN =
  "The one who deploys may not see that object, or it is isolated from this workspace. Give this one another name.";

/** After a lost answer, the object that has appeared may be someone else's, made in the same moment. */
async function madeByCaller<Args extends SecurableArgs>(
  { kind }: SecurableType<Args>,
  { api }: CreateStep<Args, UnityCatalog>,
  fullName: string,
): Promise<Securable> {
  const [object, caller] = await Promise.all([api.get(kind, fullName), callerOf(api.http)]);
  const maker = object?.created_by ?? caller.userName;
  if (object && maker.toLowerCase() === caller.userName.toLowerCase()) return object;
  throw new Stale(`Someone else has just made or deleted the ${kind.noun} ${fullName}. Deploy again.`);
}
