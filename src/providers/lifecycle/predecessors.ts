import { intersection, pickBy, union } from "lodash";
import { compact } from "../../diff";
import type { Operation } from "./operation";

/** How many replaced objects of other names a resource remembers, in case the program goes back to one of them. */
const PREDECESSORS_KEPT = 3;

/**
 * Notes, for state, the objects that a replacement leaves behind. The engine deletes them only at the end of a deploy
 * that succeeds, so a later create may still meet one, and must know that it is the resource's own.
 */
export function rememberPredecessors(op: Operation, namesakes: readonly string[], adopted: string | undefined): void {
  const { handler, deployment } = op;
  const replacement = op.registration?.replacement;
  if (!replacement || replacement.moves) return;

  const { state, id } = replacement;
  const isLeft = !deployment.deleted.has(state.notes.urn);
  const ids = id === undefined ? namesakes : [id];
  // An entry such as an ACL is never looked for. It goes by its item, on which the class then gathers others' claims.
  const share = op.ownership.share(state.args);
  const latest = (handler.find ?? handler.definition.holds) ? ids : share && !share.at ? share.items : [];
  const all = union(state.predecessors, isLeft ? latest : []).filter((each) => each !== adopted);
  op.predecessors = union(intersection(all, namesakes), all.slice(-PREDECESSORS_KEPT));
  const marks = {
    ...state.incarnations,
    ...(id !== undefined && { [id]: handler.incarnation?.stored(state.outputs) }),
  };
  op.incarnations = compact(pickBy(marks, (_mark, each) => op.predecessors.includes(each)));
}
