export const switches = {
  accountNamesAreUnique: "A workspace or a configuration may not have the name of another of its kind.",
  accountErrorsAreText: "The account API reports every error as plain text, `CODE: message`.",
  accountDeleteAnswersNothing: "Deleting a workspace or a configuration gives an empty answer, not the object.",
  sharedSubnetsRefusedEarly: "A network with another's subnet or security group is refused, not the workspace on it.",
  usedNetworkDeleteIsBare409: "Deleting a network that is in use gives 409 with no body.",
  deletedWorkspaceLooksRunning: "A workspace that is being deleted keeps its status, instead of `CANCELLING`.",
  deletedWorkspaceSaysForbidden: "A deleted workspace's host, on any cloud, answers 403 with wording of no known kind.",
  managedNetworkConfigHidden: "Reads of a workspace on Google Cloud leave out `gcp_managed_network_config`.",
  workspaceUrlSent: "The account API gives each workspace's `workspace_url`.",
  updateStaysRunning: "A workspace stays `RUNNING` through an update, whose values show once it is done.",
  tagsNeedStoppedCompute: "An update of a workspace's tags alone is refused too while a cluster runs.",
  secondMetastoreRefused: "Assigning a metastore to a workspace that has one is refused, instead of replacing it.",
  assignmentErrorsInItem: "A principal that cannot be assigned yet gives 200, with the reason in the item's `error`.",
};

export const durations = {
  workspaceProvision: 100,
  /** How long a new workspace refuses cluster calls after it is running. */
  workerEnvironment: 60,
  workspaceUpdate: 80,
  workspaceDelete: 60,
  /** How long a deleted network can still be read. */
  networkDelete: 30,
  endpointAcceptance: 60,
  /** How long a role from `addRole` fails validation. */
  roleDelay: 100,
  /** How long permission assignments stay unavailable after a workspace gets its metastore. */
  identityFederation: 60,
};
