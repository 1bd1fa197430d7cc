import { Refusal } from "./failure";
import { awaitHolders } from "./holding";
import { Operation } from "./operation";

/**
 * An object is replaced along with its ancestor on the word of a plan, and the ancestor's delete may yet be refused or left
 * out. So neither step of that replacement is done until the old object is seen to be gone. Otherwise the engine would
 * drop a live object from state, or delete one that nobody allowed to be replaced.
 */
export async function awaitLossWithAncestor({ deployment, handler, registration }: Operation): Promise<void> {
  const replacement = registration?.replacement;
  if (replacement?.cause !== "ancestor" || replacement.id === undefined) return;
  const { state, id, holder } = replacement;
  if (deployment.deleted.has(state.notes.urn)) return;

  const old = new Operation(deployment, handler, state, state, id);
  try {
    await awaitHolders(old);
    if (await handler.read(old.step("delete"), id)) {
      throw new Refusal("stays as it is, as what holds it was not deleted after all. Fix that, and deploy again.");
    }
    deployment.deleted.add(state.notes.urn);
  } catch (error) {
    holder.isBeingMade = false;
    throw error;
  }
}
