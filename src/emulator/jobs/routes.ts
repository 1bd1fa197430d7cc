import { z } from "zod";
import { flag, integer, readFields } from "../kernel/fields";
import type { Kernel } from "../kernel/kernel";
import { pageOf } from "../kernel/paging";
import { refusal } from "../kernel/reply";
import { unlessEmpty } from "../kernel/wire";
import { perWorkspace } from "../kernel/workspace";
import { jobId } from "./fields";
import { type Job, type Jobs, jobsOf } from "./jobs";
import { details, summary } from "./view";

const Target = z.object({ job_id: jobId });
const Page = z.object({ page_token: z.string().optional() });
const Reset = z.object({ new_settings: z.looseObject({}) });
const Update = z.object({
  new_settings: z.looseObject({}).default({}),
  fields_to_remove: z.array(z.string()).default([]),
});
const Listing = Page.extend({
  limit: integer(1, 100).default(20),
  name: z.string().optional(),
  expand_tasks: flag.default(false),
});

interface JobCall {
  jobs: Jobs;
  sent: unknown;
  caller: string;
}

const named = ({ jobs, sent }: JobCall): Job => jobs.get(String(readFields(Target, sent).job_id));

export function addJobRoutes(kernel: Kernel): void {
  const route = (method: "GET" | "POST", name: string, perSecond: number, handle: (call: JobCall) => unknown): void => {
    const usageOf = perWorkspace(() => ({ second: 0, calls: 0 }));
    kernel.workspaceRoute(`${method} /api/2.2/jobs/${name}`, ({ workspace, principal, query, body }) => {
      const jobs = jobsOf(workspace);
      const usage = usageOf(workspace);
      const second = Math.floor(kernel.clock.now() / 1000);
      Object.assign(usage, { second, calls: usage.second === second ? usage.calls + 1 : 1 });
      if (jobs.switches.jobCallsLimited && usage.calls > perSecond) {
        throw refusal(429, "REQUEST_LIMIT_EXCEEDED", `Too many calls of jobs/${name}. Try again later.`);
      }
      return handle({ jobs, sent: method === "GET" ? query : body, caller: principal.name });
    });
  };

  route("POST", "create", 20, ({ jobs, sent, caller }) => ({ job_id: BigInt(jobs.create(sent, caller).id) }));
  route("GET", "get", 20, (call) => details(call.jobs, named(call), readFields(Page, call.sent).page_token));
  route("POST", "reset", 20, (call) =>
    call.jobs.reset(named(call), readFields(Reset, call.sent).new_settings, call.caller),
  );
  route("POST", "update", 10, (call) => {
    const { new_settings, fields_to_remove } = readFields(Update, call.sent);
    call.jobs.update(named(call), new_settings, fields_to_remove, call.caller);
  });
  route("POST", "delete", 10, (call) => call.jobs.delete(named(call)));
  route("GET", "list", 20, ({ jobs, sent }) => {
    const { limit, name, expand_tasks, page_token } = readFields(Listing, sent);
    const matching = jobs.all().filter((job) => !name || job.settings.name?.toLowerCase() === name.toLowerCase());
    const { items, next, previous } = pageOf(matching.reverse(), limit, page_token);
    return {
      jobs: unlessEmpty(items.map((job) => summary(jobs, job, expand_tasks))),
      has_more: next !== undefined,
      next_page_token: next,
      prev_page_token: previous,
    };
  });
}
