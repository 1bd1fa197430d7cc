export type { Capacity } from "./capacity";
export { Elastigroup, type ElastigroupArgs } from "./elastigroup";
export { describeSchedule } from "./schedule/describe";
export type { CapacitySchedule } from "./schedule/schedule";
