import { cloneDeep, get, set } from "lodash";
import { formatPath, isWithin, type Json, parsePath, type Path, type Value } from "../../diff";
import type { Operation } from "../../providers/lifecycle/operation";
import { Scrubber } from "../../providers/lifecycle/scrubber";
import { looksSecret, textsIn } from "../credential-text";

const MASK = "[secret]";

/** A shorter secret is too likely to be an everyday word in another resource. */
const TELLING_LENGTH = 8;

/** Finds the secrets of a whole stack, as someone may have pasted that of one resource, or of config, into another object. */
export function stackScrubber(ops: readonly Operation[], ofConfig: readonly string[]): Scrubber {
  const declared = ops.flatMap(({ declaration: { args, notes } }) =>
    (notes.secrets ?? []).flatMap((path) => textsIn((get(args, path) ?? null) as Json, [], "")),
  );
  const texts = [...ofConfig, ...declared.map(({ text }) => text)];
  return new Scrubber(texts.filter(({ length }) => length >= TELLING_LENGTH));
}

/** Keeps out of one resource's findings what is secret, and whatever looks like a credential. */
export class Masking {
  constructor(
    private readonly op: Operation,
    private readonly ofStack: Scrubber,
  ) {}

  text(text: string): string {
    return this.ofStack.scrub(this.op.secrets.scrub(text));
  }

  /** An entry may go by its content, as a library does by an address that holds a password. */
  path(path: Path): string {
    const steps = parsePath(this.op.secrets.name(path));
    return formatPath(steps.map((step) => (looksSecret("", step) ? MASK : this.text(step))));
  }

  value(path: Path, value: Value): Value {
    if (value === undefined) return value;
    if (this.isSecret(path)) return MASK;
    // A value may go by any name on its path: a policy's rule for a password holds it under `value`.
    const holder = { value: cloneDeep(value) };
    const isNamedSecret = (text: string): boolean => path.slice(1).some((step) => looksSecret(step, text));
    for (const found of textsIn(value, [], path.at(-1) ?? "")) {
      // Nothing can be told of a script that is no text, such as a compressed one.
      const isSecret = found.name === "base64" || looksSecret(found.name, found.text) || isNamedSecret(found.text);
      set(holder, ["value", ...found.path], isSecret ? MASK : this.text(found.text));
    }
    return holder.value;
  }

  /** The diff may see an argument under another name and in another form, as it does a script that is given in Base64. */
  private isSecret(path: Path): boolean {
    const { secrets, handler } = this.op;
    const standsFor = Object.entries(handler.definition.aliases ?? {})
      .filter(([, seenAs]) => isWithin(path, parsePath(seenAs)))
      .map(([given]) => parsePath(given));
    return [path, ...standsFor].some((each) => secrets.covers(each));
  }
}
