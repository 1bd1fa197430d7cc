export const switches = {
  missingJobIs404: "A missing job gives 404, not 400.",
  longJobIds: "Job ids have 19 digits, more than a JavaScript number holds.",
  jobListsReordered: "A job's clusters, environments and parameters come back in another order, as its tasks do.",
  jobListOmitsFields:
    "The list of jobs leaves out settings that a single read has: notifications, `queue` and `run_as`.",
  defaultQueueHidden: "A job sent with no `queue` is read with none, though it queues.",
  runAsHidden: "A job's settings leave out `run_as`, so that only `run_as_user_name` shows the identity.",
  taskFlagsFilled: "Tasks gain `retry_on_timeout`, and JAR tasks `run_as_repl`.",
  jobAccessModeKept: "A job cluster's `data_security_mode` reads back as it was sent.",
  jobCallsLimited: "Calls on jobs past 20 a second, or 10 for `update` and `delete`, give 429.",
};
