export const switches = {
  identityReadsLag: "For `identityLag` after a create, reads miss the new identity and see it by turns.",
  memberReadsLag: "For `identityLag` after a change of members, reads show the members as they were before.",
  scimLimitsEnforced:
    "SCIM calls beyond the rate limits are throttled, also by the unconfirmed limits on workspace writes.",
  scimThrottleIs500: "A throttled SCIM call gives 500 with `REQUEST_LIMIT_EXCEEDED` in its text, not 429.",
  scimDuplicateIs400: "A name that is taken gives an ordinary 400 error, not a SCIM 409.",
  scimPatchAnswersEmpty: "`PATCH` answers 204 with no body.",
  scimEmptyListsShown: "Empty `members`, `entitlements` and `Resources` are sent, not left out.",
  scimPagesCapped: "A SCIM list gives at most 100 items a page, whatever `count` says.",
  scimListsOmitFields: "A SCIM list leaves out `entitlements` and `externalId`, which a read by id shows.",
  servicePrincipalListNeedsAdmin: "A caller who is not an admin gets 403 for the list of service principals.",
  userRenameNeedsAccount: "A workspace cannot change a user's `displayName`, as with identity federation.",
  workspaceRenameRefused:
    "A `PATCH` of a `displayName` that a workspace cannot change gives 400. Otherwise it is ignored.",
  createIgnoresInactive: "An identity that is created with `active: false` is active all the same.",
  booleanActiveRefused: "`PATCH` refuses a JSON boolean for `active`.",
  entitlementRemoveDropsAll: "`remove` on `entitlements` drops them all, whichever it names.",
  entitlementFilterRefused: "`PATCH` refuses a filter in the path `entitlements`.",
  inheritedRolesShown: "The account shows the roles of a principal's groups among its own, with the type `indirect`.",
  idlePatchRefused: "Adding a member twice, or removing a member, role or entitlement that is not there, gives 400.",
};

export const durations = { identityLag: 100 };
