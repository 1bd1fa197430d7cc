// Compiled by types.test.ts and never run.
import { Job } from "pulumi-plumbline";

declare const fromConfig: string;

new Job("takes text from config for one of a field's words", {
  schedule: { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC", pauseStatus: fromConfig },
});

// @ts-expect-error A number is none of them.
new Job("takes no other value", { editMode: 1 });
