import { isWithin, parsePath } from "../../diff";
import { SCRIPT_PATHS } from "../../providers/spot/group-wire";
import { partAt, wordsOf } from "../../resources/core";
import { looksSecret, type Text, textsIn } from "../credential-text";
import { secretIn } from "./declaration";
import type { Adoptee } from "./exported-type";

/** The arguments that the resource holds secret, and those that look like credentials. */
export function secretsOf({ definition, args }: Adoptee): Text[] {
  const isSecret = secretIn(definition);
  return textsIn(args, [], "").filter(
    (found) =>
      isSecret(found.path) || (looksSecret(found.name, found.text) && !isScript(found) && !isName(definition, found)),
  );
}

/** A script stays in the program: typed into config, it would hardly come back byte for byte. */
function isScript({ path, text }: Text): boolean {
  return SCRIPT_PATHS.includes(path.join(".")) && text.includes("\n");
}

/** Whatever its argument is called, one of a list of words is no secret, and nor is the name of another object. */
function isName({ schema, references = {} }: Adoptee["definition"], { path }: Text): boolean {
  const isReference = Object.keys(references).some((pattern) => isWithin(path.map(String), parsePath(pattern)));
  return isReference || wordsOf(partAt(schema, path)) !== undefined;
}
