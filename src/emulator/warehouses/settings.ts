export const switches = {
  warehouseEditResets: "An edit of a SQL warehouse resets the fields that it leaves out, instead of keeping them",
  warehouseScalingSparesRestart: "An edit of only the name or the cluster counts does not restart a running warehouse",
  busyWarehouseRefuses: "A warehouse that is starting or stopping refuses an edit, and a repeat of the start or stop",
  warehousesServerlessByDefault: "A new warehouse is serverless unless it says otherwise, as in some older workspaces",
  serverlessWarehouseStopsSooner: "A serverless warehouse that gives no idle time gets 10 minutes, and not 120",
  serverlessWarehouseIgnoresTuning:
    "A serverless warehouse shows Photon and the default spot policy, whatever was sent",
  warehouseChannelAbsent: "Reads of a warehouse leave out the current channel, instead of showing it as {}",
  warehouseTagsReordered: "Reads of a warehouse give its tags in another order, and leave out an empty set",
  warehouseNameTakenIs409: "A warehouse name that is taken gives 409, and not 400",
  deletedWarehousesAreMissing: "A deleted warehouse gives 404 at once, instead of staying as DELETING and then DELETED",
};

export const durations = {
  warehouseStart: 120,
  warehouseStop: 50,
  warehouseDelete: 50,
};
