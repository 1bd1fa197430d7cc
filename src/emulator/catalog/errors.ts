import { Refusal, refusal, Reply } from "../kernel/reply";
import type { Actor } from "./actor";
import type { Securable } from "./securable";
import { type TypeName, TYPES } from "./types";

const codeOf = (type: TypeName, suffix: string): string => `${TYPES[type].errorPrefix ?? "RESOURCE"}_${suffix}`;

export function missing({ unity }: Actor, type: TypeName, fullName: string): Refusal {
  const { label } = TYPES[type];
  return unity.switches.catalogErrorsReworded
    ? refusal(404, "NOT_FOUND", `${label} not found: ${fullName}`)
    : refusal(404, codeOf(type, "DOES_NOT_EXIST"), `${label} '${fullName}' does not exist.`);
}

/** The status is 400, not 409. */
export function taken(type: TypeName, name: string): Refusal {
  return refusal(400, codeOf(type, "ALREADY_EXISTS"), `${TYPES[type].label} '${name}' already exists`);
}

export function notEmpty({ unity }: Actor, { type, traits, id, fullName }: Securable, contents: string): Refusal {
  const noun = traits.label.toLowerCase();
  const name = type === "metastore" ? id : fullName;
  return unity.switches.catalogErrorsReworded
    ? refusal(400, "FAILED_PRECONDITION", `Cannot delete a ${noun} that still has children: ${name}`)
    : refusal(400, codeOf(type, "NOT_EMPTY"), `${traits.label} '${name}' is not empty. The ${noun} has ${contents}`);
}

export function denied(message: string): Refusal {
  return refusal(403, "PERMISSION_DENIED", message);
}

export function quotaExceeded(message: string): Refusal {
  return refusal(400, "QUOTA_EXCEEDED", message);
}

export function overlap(url: string, other: string): Refusal {
  const message = `Input path url '${url}' overlaps with ${other}.`;
  const details = [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: "LOCATION_OVERLAP" }];
  return new Refusal(message, Reply.json(400, { error_code: "INVALID_PARAMETER_VALUE", message, details }));
}
