// A dashboard is two things, each written by a call of its own: the draft, and the published copy that viewers see.
//
// The service rewrites the draft's JSON, so that cannot be compared with the declared content. State keeps the etag that
// the last write gave, beside the hash of what was written. While the etag stands, the draft holds that content.
import { omit } from "lodash";
import { callerIfKnown } from "../../api/access/caller";
import type { Query } from "../../api/http";
import type { RestCollection } from "../../api/rest-collection";
import {
  createDraft,
  dashboardsOf,
  type Draft,
  isBefore,
  isEtagRefused,
  type Publication,
  publicationOf,
  publish,
  updateDraft,
} from "../../api/sql/dashboards";
import { compact, holdsUnknown, type JsonObject, UNKNOWN } from "../../diff";
import { fromWire, toWire } from "../../resources/core";
import { plainPath } from "../../resources/files/path";
import { type DashboardDeclaration, dashboardDefinition } from "../../resources/sql/dashboard";
import { changedFields } from "../factories/changed-fields";
import { declarable } from "../factories/declarable";
import { restHandler } from "../factories/rest-handler";
import { Stale, type Step, type UpdateStep } from "../handler";
import { inWorkspace } from "../scopes";
import { contentOf, hashOfJson, sha256 } from "./dashboard-content";

type DashboardStep = Step<DashboardDeclaration, RestCollection<Draft>>;

/** What state keeps of the last write of the draft. A stored format. */
interface LastWrite extends JsonObject {
  /** Stands for the content in the diff: the hash of what was declared, unless the content is left to others. */
  readonly hash: string;
  readonly etag?: string;
  /** The hash of the text that the service made of the content. */
  readonly seen: string;
  readonly time?: string;
}

const CURRENT = "current";

/** A change in any of these sends the content, on which the service applies the two defaults. */
const OF_CONTENT = ["contentHash", "datasetCatalog", "datasetSchema"];
const OF_PUBLICATION = ["embedCredentials", "publication"];

const { schema } = dashboardDefinition;

const isTrashed = (draft: Draft): boolean => draft.lifecycle_state === "TRASHED";

const rest = restHandler(dashboardDefinition, {
  scope: inWorkspace(dashboardsOf),
  isListPartial: true,
  fromAnswer: (draft) => (isTrashed(draft) ? undefined : draft),
});

export const dashboard: typeof rest = {
  ...rest,
  timeoutMinutes: 5,

  async computed({ filePath, serializedDashboard }) {
    const given = { filePath, serializedDashboard };
    const contentHash = holdsUnknown(given) ? UNKNOWN : (await contentOf(given as Partial<DashboardDeclaration>)).hash;
    return { contentHash, publication: CURRENT };
  },

  async find(step, options) {
    const named = (await rest.find?.(step, options)) ?? [];
    if (named.length === 0) return [];
    // A list does not show the directory, and a dashboard of this name in another one is not in the way.
    const directory = await directoryOf(step);
    const drafts = await Promise.all(named.map((id) => step.api.get(id)));
    const isHere = ({ parent_path }: Draft): boolean =>
      directory === undefined || parent_path === undefined || pathKey(parent_path) === pathKey(directory);
    return drafts.flatMap((draft) => (draft && !isTrashed(draft) && isHere(draft) ? [draft.dashboard_id] : []));
  },

  async read(step, id) {
    const draft = await latestDraft(step, id);
    if (!draft || isTrashed(draft)) return undefined;
    const published = await publicationOf(step.api.http, id);
    const value = {
      ...valueOf(step, draft, contentHashOf(step, draft)),
      embedCredentials: published?.embed_credentials,
      publication: stateOf(step, draft, published),
    };
    return { value: compact(value), raw: draft };
  },

  async create(step) {
    const { api, args, declared } = step;
    const fields = toWire(schema, omit(declared, [...OF_CONTENT, ...OF_PUBLICATION]));
    const body = { ...fields, serialized_dashboard: await declaredText(step) };
    let answer: Draft | undefined;
    const id = await step.once(async () => (answer = await createDraft(api.http, body, datasetsOf(args))).dashboard_id);
    step.made(id);
    const draft = answer ?? (await api.get(id));
    if (!draft) throw new Error("it was made, and then was not there. Deploy with --refresh.");

    const hash = declared.contentHash as string;
    const outputs = { lastWrite: lastWriteOf(draft, hash) };
    step.made(id, outputs);
    await publish(api.http, id, { embed_credentials: args.embedCredentials ?? false, warehouse_id: args.warehouseId });
    return { id, outputs, value: valueOf(step, draft, hash) };
  },

  // It publishes even with no edit to make, as it is then called to finish a deploy that ended between the two calls.
  async update(step) {
    const { target } = step;
    const draftEdits = step.edits.filter(({ path: [field = ""] }) => !OF_PUBLICATION.includes(field));
    const draft = draftEdits.length > 0 ? await writeDraft({ ...step, edits: draftEdits }) : step.live.raw;
    const hash = target.contentHash as string;
    const outputs = { lastWrite: lastWriteOf(draft, hash) };
    step.remember(outputs);
    step.landed(draftEdits);
    // Without a refresh, this is the first that anyone hears of the edit.
    if (draftEdits.some(({ path: [field], cause }) => field === "contentHash" && cause === "drift"))
      step.warn(
        "had been edited in the workspace, and that edit is now overwritten. To keep edits, use ignoreChanges.",
      );

    const embedCredentials = target.embedCredentials === true;
    await publish(step.api.http, step.id, { embed_credentials: embedCredentials, warehouse_id: draft.warehouse_id });
    // Whoever reads the dashboard after this deploy must find the change.
    if (draftEdits.length > 0) await latestDraft({ ...step, outputs }, step.id);
    return { outputs, value: { ...valueOf(step, draft, hash), embedCredentials, publication: CURRENT } };
  },
};

async function writeDraft(step: UpdateStep<DashboardDeclaration, RestCollection<Draft>, Draft>): Promise<Draft> {
  const { api, id, live, edits } = step;
  const { display_name, warehouse_id, etag } = live.raw;
  // Whether an update keeps a name or a warehouse that it leaves out is not documented.
  const fields = { display_name, warehouse_id, ...toWire(schema, omit(changedFields(step), OF_CONTENT)), etag };
  try {
    if (!edits.some(({ path: [field = ""] }) => OF_CONTENT.includes(field)))
      return await updateDraft(api.http, id, fields, {});
    const content = step.ignores("contentHash") ? live.raw.serialized_dashboard : await declaredText(step);
    return await updateDraft(api.http, id, { ...fields, serialized_dashboard: content }, datasetsOf(step.args));
  } catch (error) {
    throw isEtagRefused(error) ? new Stale(error.message) : error;
  }
}

/** Reads lag behind writes. One that shows the draft as it was before the last write would pass for drift. */
function latestDraft(step: DashboardStep, id: string): Promise<Draft | undefined> {
  const last = step.outputs.lastWrite as LastWrite | undefined;
  return step.wait<Draft | undefined>(async () => {
    const draft = await step.api.get(id);
    return isBefore(draft?.update_time, last?.time)
      ? { status: "waiting for reads to show its last change" }
      : { done: draft };
  });
}

function valueOf({ declared, applied }: DashboardStep, draft: Draft, contentHash: string): JsonObject {
  const fields = compact(fromWire(schema, omit(draft, "serialized_dashboard")));
  return { ...declarable(dashboardDefinition, fields, declared, applied as JsonObject | undefined), contentHash };
}

function contentHashOf({ outputs }: DashboardStep, draft: Draft): string {
  const last = outputs.lastWrite as LastWrite | undefined;
  const seen = sha256(draft.serialized_dashboard ?? "");
  // Content that was never written from here may still be what is declared, as that of an exported dashboard is.
  if (!last) return hashOfJson(draft.serialized_dashboard ?? "{}") ?? seen;
  // A rename changes the etag too, and leaves the content as it was.
  return (draft.etag !== undefined && draft.etag === last.etag) || seen === last.seen ? last.hash : seen;
}

function stateOf(step: DashboardStep, draft: Draft, published: Publication | undefined): string {
  if (!published) return "missing";
  // Where the content is left to its editors, it is for them to say when their draft is ready.
  if (step.ignores("contentHash")) return CURRENT;
  const isElsewhere = published.warehouse_id !== undefined && published.warehouse_id !== draft.warehouse_id;
  return isElsewhere || isBefore(published.revision_create_time, draft.update_time) ? "stale" : CURRENT;
}

function lastWriteOf({ etag, serialized_dashboard = "", update_time }: Draft, hash: string): JsonObject {
  return compact({ hash, etag, seen: sha256(serialized_dashboard), time: update_time } satisfies LastWrite);
}

async function declaredText({ args, declared }: DashboardStep): Promise<string> {
  const { text, hash } = await contentOf(args);
  if (hash !== declared.contentHash) throw new Error("filePath changed while the deploy was running. Deploy again.");
  return text;
}

function datasetsOf({ datasetCatalog, datasetSchema }: DashboardDeclaration): Query {
  return { dataset_catalog: datasetCatalog, dataset_schema: datasetSchema };
}

/** `undefined` if it is the home folder of a caller who is not known. */
async function directoryOf({ api, args }: DashboardStep): Promise<string | undefined> {
  if (args.parentPath !== undefined) return args.parentPath;
  const caller = await callerIfKnown(api.http);
  return caller && `/Users/${caller.userName}`;
}

function pathKey(path: string): string {
  return plainPath(path).toLowerCase();
}
