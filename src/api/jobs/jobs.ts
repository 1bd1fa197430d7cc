import { z } from "zod";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import type { Call, Http } from "../http";
import { unlessMissing } from "../missing";
import { allPages } from "../pages";

const CALLS_A_SECOND = { create: 20, get: 20, list: 20, reset: 20, update: 10, delete: 10 };

/** These come 100 entries to a page. */
const PAGED = ["tasks", "job_clusters", "environments", "parameters"];

const id = z.union([z.number(), z.string()]).transform(String);

const Details = z.object({
  job_id: id,
  /** Absent once that user is deleted. */
  creator_user_name: z.string().optional(),
  run_as_user_name: z.string().optional(),
  created_time: z.number().optional(),
  settings: z.looseObject({ name: z.string().optional() }).default({}),
  next_page_token: z.string().optional(),
});

export type JobDetails = Omit<z.infer<typeof Details>, "next_page_token">;

const Listing = z.object({ jobs: z.array(Details).default([]), next_page_token: z.string().optional() });

function isJobGone(error: unknown): boolean {
  const saysSo = error instanceof ServiceError && error.status === 400 && /^Job \d+ does not exist/.test(error.detail);
  return saysSo || isMissing(error);
}

function callOf(name: keyof typeof CALLS_A_SECOND): Call {
  return {
    method: name === "get" || name === "list" ? "GET" : "POST",
    path: `/api/2.2/jobs/${name}`,
    quota: { name: `jobs/${name}`, calls: CALLS_A_SECOND[name], perSeconds: 1 },
  };
}

/** A list leaves out the job's identity and cuts its long lists short, so each job is read by calls of its own. */
export class Jobs {
  constructor(private readonly http: Http) {}

  async get(jobId: string): Promise<JobDetails | undefined> {
    const pages = await unlessMissing(
      isJobGone,
      allPages("the job's tasks", async (token) => {
        const page = await this.http.json({ ...callOf("get"), query: { job_id: jobId, page_token: token } }, Details);
        return { items: [page], next: page.next_page_token };
      }),
    );
    if (!pages?.[0]) return undefined;
    const lists = PAGED.map((list) => [list, pages.flatMap(({ settings }): unknown => settings[list] ?? [])] as const);
    const filled = lists.filter(([, entries]) => entries.length > 0);
    return { ...pages[0], settings: { ...pages[0].settings, ...Object.fromEntries(filled) } };
  }

  /** The ids of the jobs of exactly this name. The service's filter ignores case. */
  async named(name: string): Promise<string[]> {
    return (await this.list(name)).filter(({ settings }) => settings.name === name).map((job) => job.job_id);
  }

  /** Summaries of all jobs, or of those whose name is this one in any case. */
  list(name?: string): Promise<JobDetails[]> {
    return allPages("jobs", async (token) => {
      const page = await this.http.json({ ...callOf("list"), query: { name, limit: 100, page_token: token } }, Listing);
      return { items: page.jobs, next: page.next_page_token };
    });
  }

  async create(settings: object): Promise<string> {
    return (await this.http.json({ ...callOf("create"), body: settings, once: true }, z.object({ job_id: id }))).job_id;
  }

  async reset(jobId: string, settings: object): Promise<void> {
    await this.http.send({ ...callOf("reset"), body: { job_id: BigInt(jobId), new_settings: settings } });
  }

  /** Replaces the given top-level fields and leaves the others. `removals` names fields, or entries as `tasks/KEY`. */
  async update(jobId: string, settings: object, removals: readonly string[]): Promise<void> {
    const body = { job_id: BigInt(jobId), new_settings: settings, fields_to_remove: removals };
    await this.http.send({ ...callOf("update"), body });
  }

  async remove(jobId: string): Promise<void> {
    await unlessMissing(isJobGone, this.http.send({ ...callOf("delete"), body: { job_id: BigInt(jobId) } }));
  }
}
