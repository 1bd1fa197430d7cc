export const switches = {
  ruleSetsStartEmpty: "Whoever makes a service principal or an account's group does not become its manager.",
  ruleSetReadsLag: "For `ruleSetLag` after a write, a read that does not give its etag shows the rules as they were.",
  newProfilesFailValidation: "The validation of an instance profile fails for `iamLag` after it is first tried.",
  profileEditKeepsRole: "An edit of an instance profile that leaves out `iam_role_arn` keeps the old one.",
};

export const durations = { ruleSetLag: 100, iamLag: 100 };
