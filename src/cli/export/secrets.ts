import { SCRIPT_PATHS } from "../../providers/spot/group-wire";
import { looksSecret, type Text, textsIn } from "../credential-text";
import { secretIn } from "./declaration";
import type { Adoptee } from "./survey";

/** The arguments that the resource holds secret, and those that look like credentials. */
export function secretsOf({ definition, args }: Adoptee): Text[] {
  const isSecret = secretIn(definition);
  return textsIn(args, [], "").filter(
    (found) => isSecret(found.path) || (!isScript(found) && looksSecret(found.name, found.text)),
  );
}

/** A script stays in the program: typed into config, it would hardly come back byte for byte. */
function isScript({ path, text }: Text): boolean {
  return SCRIPT_PATHS.includes(path.join(".")) && text.includes("\n");
}
