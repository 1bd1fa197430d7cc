// An update takes up to three calls, in an order that never shuts the deployer out:
//
// 1. Workspace bindings, so that the workspace that deploys is bound before the object is isolated.
// 2. The fields that changed, with the new name.
// 3. The owner, alone, as the old owner keeps no rights. A metastore admin may do nothing else to another's object, so
//    if step 2 is refused to one who is not the owner, this one comes first.
import { isEmpty } from "lodash";
import { locate } from "../../api/catalog/lineage";
import { isNameTaken, Securable, type UnityCatalog } from "../../api/catalog/unity-catalog";
import { LostAnswer } from "../../api/errors";
import { confirmOutcome } from "../../api/retry";
import type { JsonObject } from "../../diff";
import { LINEAGE } from "../../resources/catalog/securable";
import { toWire } from "../../resources/core";
import { changedFields } from "../factories/changed-fields";
import type { Updated, UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { updateBindings } from "./bindings";
import { isOwnedByCaller, lacksRights } from "./rights";
import { valueOf } from "./securable-read";
import { withTypeAdvice } from "./securable-refusals";
import { outputsOf, type SecurableArgs, type SecurableType, storedLineage } from "./securable-type";

const RENAME_ATTEMPTS = 3;

export async function updateSecurable<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  step: UpdateStep<Args, UnityCatalog, Securable>,
): Promise<Updated> {
  const writer = new Writer(type, step);
  const { name, owner, workspaceBindings: _bindings, ...fields } = changedFields(step);
  await updateBindings(type.kind, step);

  const edit = (): Promise<void> => writer.edit(fields, name as string | undefined);
  if (owner === undefined) {
    await edit();
  } else {
    const needsToOwn = await edit().then(
      () => false,
      async (error: unknown) => {
        if (lacksRights(error) && !(await isOwnedByCaller(step.api, writer.object))) return true;
        throw error;
      },
    );
    await writer.patch({ owner });
    if (needsToOwn) await edit();
  }
  // The answer stands in for a read, which a caller that has given the object away may no longer make.
  return {
    outputs: writer.outputs,
    value: valueOf(type, step, writer.object),
    settled: step.edits.filter(({ path }) => path[0] === "workspaceBindings"),
  };
}

/** Writes to one object, and follows its name as that changes. */
class Writer<Args extends SecurableArgs> {
  object: Securable;
  outputs: JsonObject;

  constructor(
    private readonly type: SecurableType<Args>,
    private readonly step: UpdateStep<Args, UnityCatalog, Securable>,
  ) {
    this.object = step.live.raw;
    this.outputs = step.live.outputs ?? {};
    step.remember(this.outputs);
  }

  /** The service refuses an update with nothing in it, and judges one by the fields that it holds. */
  async edit(fields: JsonObject, newName: string | undefined): Promise<void> {
    if (isEmpty(fields) && newName === undefined) return;
    const body = this.type.toRequest?.(fields, this.step, this.step.live.value) ?? fields;
    await (newName === undefined ? this.patch(body) : this.rename(body, newName));
    this.step.landed(this.step.edits.filter(({ path: [field = ""] }) => field in fields));
  }

  async patch(fields: JsonObject, once = false): Promise<void> {
    const { definition, kind, retryWrite } = this.type;
    const { full_name: name } = this.object;
    const body = toWire(definition.schema, fields);
    const answer = await this.step.api
      .siblings(kind, name)
      .update("PATCH", name, body, { once, retry: retryWrite })
      .catch(async (error: unknown) => {
        throw await withTypeAdvice(this.type, this.step, error, this.object);
      });
    this.saw(Securable.parse(answer));
  }

  /** A rename cannot be repeated, as its old name is gone. So after a lost answer the object is sought by its id. */
  private async rename(fields: JsonObject, newName: string): Promise<void> {
    const { api, id, runtime } = this.step;
    const hasLanded = (): boolean => this.object.name.toLowerCase() === newName.toLowerCase();
    try {
      for (let attempt = 1; !hasLanded(); attempt++) {
        try {
          await this.patch({ ...fields, new_name: newName }, true);
          break;
        } catch (error) {
          if (isNameTaken(error)) throw nameTaken(newName);
          if (!(error instanceof LostAnswer)) throw error;
          await confirmOutcome(runtime, error, () => this.findAgain(newName));
          if (!hasLanded() && attempt === RENAME_ATTEMPTS) throw error.cause;
        }
      }
      if (hasLanded()) api.renamed.set(id, newName.toLowerCase());
    } finally {
      api.forgetNames();
    }
  }

  private async findAgain(newName: string): Promise<void> {
    const lineage = storedLineage(this);
    const declaredName = this.object.full_name.replace(/[^.]*$/, () => newName.toLowerCase());
    const found = lineage && (await locate(this.step.api, this.type.kind, lineage, { declaredName }));
    if (!found) throw new Refusal("was deleted while it was being renamed. Deploy with --refresh.");
    this.saw(found);
  }

  private saw(object: Securable): void {
    const lineage = storedLineage(this);
    this.object = object;
    if (lineage) this.outputs = outputsOf(this.type, lineage, object);
    this.step.remember({ [LINEAGE]: this.outputs[LINEAGE] });
  }
}

function nameTaken(name: string): Refusal {
  return new Refusal(
    `was not renamed, as the name ${name} is taken. To swap two names, or to take that of a resource which is being ` +
      `removed, free the name in a deploy of its own first.`,
  );
}
