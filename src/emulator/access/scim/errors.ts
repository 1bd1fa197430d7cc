import { type Refusal, refusal } from "../../kernel/reply";

export function badScim(
  scimType: "invalidFilter" | "invalidPath" | "invalidValue" | "noTarget",
  detail: string,
): Refusal {
  return refusal(400, scimType, detail, "scim");
}

export function noSuchAttribute(name: string): Refusal {
  return badScim("invalidPath", `No such attribute with the name : ${name} in the current resource`);
}

export function adminsOnly(what = "This API"): Refusal {
  return refusal(403, "PERMISSION_DENIED", `${what} is only accessible by admins.`);
}
