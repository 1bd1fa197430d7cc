// What the creates and updates of credentials and locations share.
import { isRefusedByCloud } from "../../api/catalog/validation";
import type { ServiceError } from "../../api/errors";
import { compact, type JsonObject } from "../../diff";
import type { SecurableArgs } from "./securable-type";

/** The flags that steer a write. Only an update takes `force`. */
export function flagsOf({ skipValidation, forceUpdate }: SecurableArgs, isUpdate: boolean): JsonObject {
  return compact({ skipValidation, force: isUpdate && forceUpdate === true ? true : undefined });
}

/** `access` says what the cloud must allow. */
export function validationAdvice(error: ServiceError, access: string): string | undefined {
  return isRefusedByCloud(error)
    ? `The cloud still refused after the time that a new role takes to spread. ${access} To write it without this check, set skipValidation: true.`
    : undefined;
}
