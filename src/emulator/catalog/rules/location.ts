import _ from "lodash";
import { z } from "zod";
import { flag } from "../../kernel/fields";
import { invalidParameter, invalidState } from "../../kernel/reply";
import type { Wire } from "../../kernel/wire";
import type { Actor } from "../actor";
import { overlap } from "../errors";
import { requirePrivilegeOrAdmin } from "../rights";
import type { Securable } from "../securable";
import { isWithin, overlaps, storageUrl } from "../storage";
import { validateStorage } from "../validation";
import { type Flags, outputOnly, rules, text, unlistedId } from "./rules";

const queue = (shape: z.ZodRawShape): z.ZodType<Wire | undefined> =>
  z.object({ ...shape, managed_resource_id: outputOnly }).optional();

const Queue = z
  .object({
    managed_sqs: queue({}),
    managed_pubsub: queue({}),
    managed_aqs: queue({ resource_group: text, subscription_id: text }),
    provided_sqs: queue({ queue_url: z.string() }),
    provided_aqs: queue({ queue_url: z.string(), resource_group: text, subscription_id: text }),
    provided_pubsub: queue({ subscription_name: z.string() }),
  })
  .refine((queues) => _.size(queues) === 1, "expected exactly one queue");

const Fields = z.object({
  url: storageUrl,
  credential_name: z.string(),
  comment: text,
  read_only: flag.optional(),
  fallback: flag.optional(),
  encryption_details: z
    .object({ sse_encryption_details: z.object({ algorithm: text, aws_kms_key_arn: text }).optional() })
    .optional(),
  enable_file_events: flag.optional(),
  file_event_queue: Queue.optional(),
});
type Changes = Partial<z.infer<typeof Fields>>;

const MANAGED_QUEUES = { aws: "managed_sqs", azure: "managed_aqs", gcp: "managed_pubsub" } as Record<string, string>;

function requireNoOverlap(item: Securable, url: string): void {
  const { metastore } = item;
  const other = metastore.children("externalLocation").find((each) => each !== item && overlaps(url, each.text("url")));
  if (other) throw overlap(url, `an existing external location. Conflicting location: ${other.name}`);
  if (overlaps(url, metastore.text("storage_root"))) throw overlap(url, "the root storage of the metastore");
}

/** Dropped managed data counts until it is purged. */
function requireNoDependents({ unity }: Actor, item: Securable, verb: string): void {
  const url = item.text("url");
  const live = item.metastore.tree().filter((each) => isWithin(each.text("storage_location"), url));
  const dropped = unity.dropped.filter(
    (each) =>
      each.metastore === item.metastore &&
      isWithin(each.url, url) &&
      unity.now() < each.purgedAt &&
      (each.type === "table" || unity.switches.droppedVolumesBlockLocation),
  );
  const counts = _.map(_.countBy([...live, ...dropped], "type"), (count, type) => `${count} dependent ${type}(s)`);
  if (counts.length === 0) return;
  throw invalidState(`External location '${item.name}' has ${counts.join(", ")}; use force option to ${verb} anyway.`);
}

/** The checks that a create and an update share. */
function check(actor: Actor, item: Securable, sent: Changes, flags: Flags, credential?: Securable): void {
  const next = { ...item.fields, ...sent };
  if (sent.url !== undefined) requireNoOverlap(item, sent.url);
  if (sent.file_event_queue && next.enable_file_events === false) {
    throw invalidParameter("file_event_queue cannot be set while file events are off.");
  }
  if (!credential) return;
  if (sent.credential_name !== undefined) requirePrivilegeOrAdmin(actor, credential, "CREATE_EXTERNAL_LOCATION");
  if (flags.skip_validation || _.isEmpty(_.pick(sent, "url", "credential_name", "read_only"))) return;
  validateStorage(actor, credential.fields, String(next.url), next.read_only === true);
}

export const externalLocation = rules({
  creatable: Fields,
  updatable: Fields.partial(),
  create(actor, item, sent, flags) {
    check(actor, item, sent, flags, item.referenced);
    return { read_only: sent.read_only ?? false, fallback: sent.fallback ?? false };
  },
  update(actor, item, sent, flags, credential) {
    if (sent.url !== undefined && !flags.force) requireNoDependents(actor, item, "update");
    check(actor, item, sent, flags, credential);
    return {};
  },
  checkDelete(actor, item, force) {
    if (!force) requireNoDependents(actor, item, "delete");
  },
  view(actor, item) {
    const withId = (queues: Wire): Wire =>
      _.mapValues(queues, (each) => ({ ...(each as Wire), managed_resource_id: `queue-${item.id.slice(-8)}` }));
    const asked = item.fields.file_event_queue as Wire | undefined;
    const managed = { [MANAGED_QUEUES[String(item.metastore.fields.cloud)] ?? "managed_sqs"]: {} };
    const isOn = item.fields.enable_file_events !== false;
    return {
      ...unlistedId(actor, item),
      full_name: undefined,
      credential_id: item.referenced?.id,
      file_event_queue: asked && withId(asked),
      effective_enable_file_events: isOn,
      effective_file_event_queue: isOn ? withId(asked ?? managed) : undefined,
    };
  },
});
