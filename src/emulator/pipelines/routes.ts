import _ from "lodash";
import { z } from "zod";
import { stubObjectsOf } from "../access/permissions/objects";
import { flag, integer, readFields } from "../kernel/fields";
import type { Kernel, WorkspaceCall } from "../kernel/kernel";
import { pageOf } from "../kernel/paging";
import { invalidParameter } from "../kernel/reply";
import { unlessEmpty, type Wire } from "../kernel/wire";
import { Beside } from "./fields";
import { type Pipeline, pipelinesOf } from "./pipelines";
import { dropTables } from "./tables";
import { details, summary } from "./view";

const BASE = "/api/2.0/pipelines";

const Body = z.looseObject({});
const Removal = z.object({ cascade: flag.default(true) });
const Listing = z.object({
  max_results: integer(1, 100).default(25),
  filter: z.string().optional(),
  page_token: z.string().optional(),
});

const named = ({ workspace, params }: WorkspaceCall): Pipeline => pipelinesOf(workspace).get(params.id ?? "");

function matcherOf(filter: string | undefined): (pipeline: Pipeline) => boolean {
  if (filter === undefined) return () => true;
  const [, pattern, path] = /^(?:name LIKE '([^']*)'|notebook='([^']*)')$/.exec(filter) ?? [];
  if (path !== undefined) return ({ spec }) => spec.libraries?.some(({ notebook }) => notebook?.path === path) ?? false;
  if (pattern === undefined) throw invalidParameter(`Invalid filter: ${filter}`);
  const like = new RegExp(`^${_.escapeRegExp(pattern).replace(/%+/g, ".*").replaceAll("_", ".")}$`, "s");
  return ({ spec }) => like.test(spec.name);
}

function list({ workspace, query }: WorkspaceCall): Wire {
  const { max_results, filter, page_token } = readFields(Listing, query);
  const matching = _.sortBy(pipelinesOf(workspace).all().filter(matcherOf(filter)), "id");
  const { items, next } = pageOf(matching, max_results, page_token);
  return { statuses: unlessEmpty(items.map(summary)), next_page_token: next };
}

function get({ workspace, params: { id = "" } }: WorkspaceCall): Wire {
  // A client reads a pipeline to tell whether its grants are those of a deleted one, so one from `addSecurable` must answer.
  if (stubObjectsOf(workspace).has(`pipelines/${id}`)) return { pipeline_id: id, state: "IDLE" };
  const pipelines = pipelinesOf(workspace);
  return details(pipelines, pipelines.get(id, { orDeleted: pipelines.switches.deletedPipelineIsRead }));
}

export function addPipelineRoutes(kernel: Kernel): void {
  kernel.workspaceRoute(`GET ${BASE}`, list);
  kernel.workspaceRoute(`GET ${BASE}/:id`, get);
  kernel.workspaceRoute(`POST ${BASE}`, ({ workspace, body, principal }) => {
    const [pipelines, sent] = [pipelinesOf(workspace), readFields(Body, body)];
    if (readFields(Beside, sent).dry_run) return { effective_settings: pipelines.dryRun(sent, principal) };
    return { pipeline_id: pipelines.create(sent, principal).id };
  });
  kernel.workspaceRoute(`PUT ${BASE}/:id`, (call) => {
    pipelinesOf(call.workspace).edit(named(call), readFields(Body, call.body), call.principal);
  });
  kernel.workspaceRoute(`DELETE ${BASE}/:id`, (call) => {
    const { workspace, method, path, query } = call;
    const pipeline = named(call);
    if (readFields(Removal, query).cascade || pipelinesOf(workspace).switches.pipelineDeleteAlwaysCascades)
      dropTables(kernel, workspace, pipeline, `${method} ${path}`);
    pipeline.isDeleted = true;
  });
  kernel.workspaceRoute(`POST ${BASE}/:id/updates`, (call) => ({
    update_id: pipelinesOf(call.workspace).start(named(call)),
  }));
  kernel.workspaceRoute(`POST ${BASE}/:id/stop`, (call) => named(call).runs.cancel());
}
