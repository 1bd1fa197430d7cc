export const switches = {
  spotCapacityClamped:
    "An update that would put a group's target outside its bounds moves it inside, instead of failing.",
  spotEmptyListIgnored: "`[]` in the update of a group changes nothing, instead of failing.",
  spotListsShuffled: "Reads of a group give its lists in another order.",
  spotVolumeTypeUpperCase: "Reads of a group give volume types in upper case.",
  spotOperandsAsNumbers: "Reads of a group give the operands of scaling actions as numbers, instead of text.",
  spotTasksOffByDefault: "A scheduled task that does not say `isEnabled` never runs.",
  spotCronListsRefused: "A cron expression with a list or a step is refused.",
  spotNewerFields: "A group may hold fields and values that the emulator does not know, as a newer Spot would allow.",
  spotFailedClusterRollBlocks:
    "A failed roll of an ECS cluster blocks others until it is stopped, as a group's roll does.",
  spotMissingGroup404: "A group that does not exist gives 404, instead of 400.",
  spotMissingGroupEmpty: "Reading a group that does not exist gives 200 with no items.",
};

export const durations = {
  spotInstanceLaunch: 60,
  spotRollBatch: 100,
};

export interface Settings {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly durations: Readonly<Record<keyof typeof durations, number>>;
}
