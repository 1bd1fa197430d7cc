import { type ResourceType, resourceType } from "../lifecycle/provider";
import { entitlements } from "./entitlements";
import { group } from "./group";
import { groupMembers } from "./group-members";
import { permissions } from "./permissions";
import { secret } from "./secret";
import { secretAcl } from "./secret-acl";
import { secretScope } from "./secret-scope";
import { servicePrincipal } from "./service-principal";
import { token } from "./token";
import { user } from "./user";

export const access: readonly ResourceType[] = [
  resourceType(user),
  resourceType(servicePrincipal),
  resourceType(group),
  resourceType(entitlements),
  resourceType(groupMembers),
  resourceType(permissions),
  resourceType(secretScope),
  resourceType(secret),
  resourceType(secretAcl),
  resourceType(token),
];
