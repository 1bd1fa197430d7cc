// A reference with `conflicts` names a resource that rules on this one, as a policy does on a cluster. The engine has
// checked that resource first, so the two can be held against each other with no call.
import { isEqual, once } from "lodash";
import { formatPath } from "../../diff";
import { blocksWith, documentOf, subjectOf } from "../../resources/core";
import type { Registration } from "./deployment";
import type { Operation } from "./operation";

/** Warns of each rule that the resource breaks, if it or the ruling resource is new or has changed. */
export function warnOfConflicts(op: Operation, own: Registration): void {
  const isOwnUnchanged = once(() => isUnchanged(own));
  for (const [text, { conflicts, to }] of Object.entries(op.handler.definition.references ?? {})) {
    if (!conflicts) continue;
    for (const { path, block, value } of blocksWith(op.wanted, text)) {
      const [urn, ruler] = rulerOf(op, Object.keys(to), own.context.referred?.[formatPath(path)], value) ?? [];
      if (urn === undefined || !ruler || (isOwnUnchanged() && isUnchanged(ruler))) continue;
      const subject = subjectOf(ruler.handler.definition.type, urn);
      for (const conflict of conflicts(block, ruler.wanted)) {
        const field = [...path.slice(0, -1), ...conflict.path];
        const steps = field.map(String);
        // A requirement may quote what the ruling resource holds secret, and even the keys of a secret map are secret.
        const isSecret = op.secrets.covers(steps);
        const demand = ruler.hasSecrets || isSecret ? "does not comply" : conflict.demand;
        const name = op.secrets.name(steps) === formatPath(steps) ? formatPath(field) : op.secrets.name(steps);
        const fault = `${name} ${demand} (rule ${JSON.stringify(conflict.rule)})`;
        if (isOwnUnchanged()) op.warnOn(urn, `${subject} outlaws ${op.subject}, whose next edit may fail: ${fault}.`);
        else op.warn(`breaks ${subject}: ${fault}. Change one of the two.`);
      }
    }
  }
}

/** The class tells which resource an argument came from. An id that is given as text is sought among the stored ones. */
function rulerOf(
  { deployment: { registrations, urnsById } }: Operation,
  types: readonly string[],
  referred: string | undefined,
  id: unknown,
): [string, Registration] | undefined {
  const urn = types.map((type) => urnsById.get(`${type} ${String(id)}`)).find(Boolean) ?? referred;
  const ruler = urn === undefined ? undefined : registrations.get(urn);
  return urn !== undefined && ruler ? [urn, ruler] : undefined;
}

function isUnchanged({ handler, before, wanted }: Registration): boolean {
  return before !== undefined && isEqual(documentOf(handler.definition, before.state.args), wanted);
}
