import type { Operation } from "./operation";

/** Deletes the object, unless another resource of this deploy declares it. */
export async function remove<Args, Api, Raw>(op: Operation<Args, Api, Raw>, id: string): Promise<void> {
  const { parent, items } = op.own(id);
  if (items.every((item) => op.isClaimed(parent, item))) return;
  const step = op.step("delete");
  try {
    await op.handler.delete(step, id);
  } catch (error) {
    if (!(await op.hasVanished(error))) throw error;
  }
}
