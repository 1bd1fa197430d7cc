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

/** The end of a refusal. The engine never updates an object that it has replaced, and does not tell a provider that this is one. */
export function leftOverAdvice({ args, successor }: Pick<DeleteStep<Options, unknown>, "args" | "successor">): string {
  return args.forceDestroy && !successor
    ? ""
    : " If a replacement has left it behind, no option reaches it any more: empty it, or keep it with pulumi state delete.";
}
