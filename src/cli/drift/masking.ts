import cloneDeep from "lodash/cloneDeep";
import set from "lodash/set";
import { formatPath, parsePath, type Path, type Value } from "../../diff";
import type { Secrets } from "../../providers/lifecycle/secrets";
import { looksSecret, textsIn } from "../credential-text";

const MASK = "[secret]";

/** Keeps out of a report what one resource holds secret, and whatever looks like a credential. */
export class Masking {
  constructor(private readonly secrets: Secrets) {}

  /** An entry may go by its content, as a library does by an address that holds a password. */
  path(path: Path): string {
    const steps = parsePath(this.secrets.name(path));
    return formatPath(steps.map((step) => (looksSecret("", step) ? MASK : this.secrets.scrub(step))));
  }

  value(path: Path, value: Value): Value {
    if (value === undefined) return value;
    if (this.secrets.covers(path)) return MASK;
    // A value may go by any name on its path: a policy's rule for a password holds it under `value`.
    const holder = { value: cloneDeep(value) };
    const isNamedSecret = (text: string): boolean => path.slice(1).some((step) => looksSecret(step, text));
    for (const found of textsIn(value, [], path.at(-1) ?? "")) {
      const isSecret = looksSecret(found.name, found.text) || isNamedSecret(found.text);
      set(holder, ["value", ...found.path], isSecret ? MASK : this.secrets.scrub(found.text));
    }
    return holder.value;
  }
}
