export const switches = {
  pipelineDefaultsFilled: "A pipeline gains `edition`, `channel`, and the catalog and schema of its event log.",
  pipelineClustersFilled: "A pipeline's clusters gain node types, disk encryption, and what their policy supplies.",
  pipelineRunAsHidden: "A pipeline is read without `run_as`, so that only `run_as_user_name` shows the identity.",
  pipelineEditKeepsRunAs: "An edit that leaves out `run_as` keeps the pipeline's identity, and does not reset it.",
  pipelineConflictIs400: "An edit with an old `expected_last_modified` gives 400, not 409.",
  takenPipelineNameIs409: "A pipeline's name that is taken gives 409, not 400.",
  deletedPipelineIsRead: "A deleted pipeline is still read, with the state `DELETED`.",
  pipelineStartsLate:
    "The run that a create or an edit sets off shows only after a while, and a stop before that misses it.",
  editLeavesPipelineStopped: "An edit does not start a continuous pipeline that is not running.",
  editCancelsTriggeredRun: "An edit cancels the run of a pipeline that is not continuous.",
  pipelineDeleteAlwaysCascades: "`cascade=false` is ignored, as it may be by an older workspace, and the tables go.",
};

export const durations = {
  pipelineStart: 120,
  pipelineStop: 50,
  /** How long a run of a pipeline that is not continuous lasts. */
  pipelineRun: 60_000,
  /** Under `pipelineStartsLate`. */
  pipelineStartLag: 300,
};
