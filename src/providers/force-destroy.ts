import type { DeleteStep } from "./handler";

interface Options {
  readonly forceDestroy?: boolean;
  readonly allowReplace?: boolean;
}

/** A forced replacement skips the plan, so both the deployed options and the present program must allow the loss. */
export function mayDeleteContents({
  args,
  successor,
}: Pick<DeleteStep<Options, unknown>, "args" | "successor">): boolean {
  return (
    args.forceDestroy === true && (!successor || (successor.forceDestroy === true && successor.allowReplace === true))
  );
}
