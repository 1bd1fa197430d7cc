import { surveyOf } from "../survey";

export const pools = surveyOf({ type: "InstancePool", unmodelled: "derived", chosen: ({ value }) => value });
