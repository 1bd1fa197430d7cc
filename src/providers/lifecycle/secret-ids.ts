import { get } from "lodash";
import { isWithin, parsePath, type Path } from "../../diff";
import { listed } from "../../resources/core";
import type { Operation } from "./operation";
import { secretPathsOf } from "./secrets";

/** Warns of secrets in the arguments that become part of the id, which Pulumi stores and shows in the clear. */
export function warnOfSecretIds(op: Operation): void {
  const { schema, inId = [], shownInId = [] } = op.handler.definition;
  const { declaration } = op;
  const { args } = declaration;
  // A connection that comes as one output is secret whole if it holds a token, which says nothing of its other parts.
  const isSecretForToken = (path: Path): boolean => get(args, [...path, "auth", "token"]) !== undefined;
  const secrets = secretPathsOf(schema, declaration).filter((path) => !isSecretForToken(path));
  // A secret in `inId` is refused before this, unless it is given through `extra`.
  const fields = [...inId, ...shownInId].filter(
    (field) => secrets.some((secret) => isWithin(parsePath(field), secret)) && get(op.wanted, field) !== undefined,
  );
  if (fields.length === 0) return;
  op.warn(
    `has a secret in ${listed(fields)}, which becomes part of its id. Pulumi never encrypts an id. Use a value that is ` +
      "no secret, or pass it through pulumi.unsecret to accept that.",
  );
}
