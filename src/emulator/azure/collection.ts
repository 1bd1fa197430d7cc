import _ from "lodash";
import { z } from "zod";
import type { Principal } from "../kernel/tokens";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { azureIdentity } from "../sign-in/entra";
import { type Arm, armError, type Failure, plain } from "./arm";
import { Operation } from "./operations";

const Tagged = z.object({ tags: z.record(z.string(), z.string()).nullish() });

const Body = Tagged.extend({
  location: z.string().min(1),
  sku: z.object({ name: z.string() }).optional(),
  identity: z.looseObject({ type: z.string() }).optional(),
  properties: z.looseObject({}).default({}),
});

export type Body = z.infer<typeof Body>;

export interface Entry {
  /** As they were last spelt. */
  group: string;
  name: string;
  body: Body;
  state: "Accepted" | "Updating" | "Deleting" | "Succeeded" | "Failed";
  operation?: Operation;
  /** What a workspace's entry stands for, once it is made. */
  workspace?: Workspace;
}

/** What is particular to a type of resource. */
export interface Kind {
  readonly type: "workspaces" | "accessConnectors";
  isImmediate(method: string): boolean;
  /** What a PUT would leave. Throws to refuse it. */
  accept(sent: Body, current: Entry | undefined): Body;
  /** The same for a PATCH, whose tags are in `body` already. */
  acceptPatch(sent: unknown, body: Body, current: Entry): Body;
  /** Fills in what the service does once a write is carried out, or gives the reason why it fails. */
  complete(entry: Entry, writer: Principal): Failure | undefined;
  /** A delete begins. Throws to refuse it. */
  release(entry: Entry, force: boolean): void;
  view(entry: Entry): Body;
}

export function readBody<T>(schema: z.ZodType<T>, sent: unknown): T {
  const { data, error } = schema.safeParse(sent);
  if (!error) return data;
  const { path = [], message = "" } = error.issues[0] ?? {};
  throw armError(400, "InvalidRequestContent", `The request content was invalid at '${path.join(".")}': ${message}`);
}

/** The resources of one type. */
export class Collection {
  readonly #entries = new Set<Entry>();

  constructor(
    private readonly arm: Arm,
    readonly kind: Kind,
  ) {}

  all(): Entry[] {
    for (const entry of [...this.#entries]) entry.operation?.outcome();
    return [...this.#entries];
  }

  find(group: unknown, name: unknown): Entry | undefined {
    return this.all().find((entry) => plain(entry.group) === plain(group) && plain(entry.name) === plain(name));
  }

  idOf({ group, name }: Entry): string {
    const { subscriptionId } = azureIdentity(this.arm.kernel);
    return `/subscriptions/${subscriptionId}/resourceGroups/${group}/providers/Microsoft.Databricks/${this.kind.type}/${name}`;
  }

  view(entry: Entry): Wire {
    const { properties, tags, ...body } = this.kind.view(entry);
    return this.arm.spelt({
      id: this.idOf(entry),
      name: entry.name,
      type: `Microsoft.Databricks/${this.kind.type}`,
      ...body,
      tags: _.isEmpty(tags) ? null : tags,
      properties: { ...properties, provisioningState: entry.state },
    });
  }

  /** An upsert: nothing tells a create from an update. */
  put(group: string, name: string, sent: unknown, writer: Principal, atOnce = this.kind.isImmediate("PUT")): Entry {
    const current = this.find(group, name);
    const given = readBody(Body, sent);
    if (!/^[\w-]{3,64}$/.test(name)) throw armError(400, "InvalidResourceName", `The name '${name}' is invalid.`);
    if (current) this.#requireIdle(current);
    if (current && plain(current.body.location) !== plain(given.location)) {
      const message = `The resource '${name}' already exists in location '${current.body.location}'.`;
      throw armError(409, "InvalidResourceLocation", message);
    }
    const normal = { ...given, location: String(plain(given.location)), tags: this.arm.tagsFrom(given.tags) };
    const body = this.kind.accept(normal, current);
    const entry = Object.assign(current ?? { body, state: "Accepted" as const }, { group, name });
    this.#entries.add(entry);
    this.#write(entry, body, writer, current ? "Updating" : "Accepted", atOnce);
    return entry;
  }

  patch(entry: Entry, sent: unknown, writer: Principal): void {
    this.#requireIdle(entry);
    const { tags = entry.body.tags } = readBody(Tagged, sent);
    const body = this.kind.acceptPatch(sent, { ...entry.body, tags: this.arm.tagsFrom(tags) }, entry);
    this.#write(entry, body, writer, "Updating", this.kind.isImmediate("PATCH"));
  }

  delete(entry: Entry, force: boolean, atOnce = this.kind.isImmediate("DELETE")): void {
    this.#requireIdle(entry);
    this.kind.release(entry, force);
    entry.state = "Deleting";
    this.#start(entry, atOnce ? 0 : this.arm.durations.armDelete, () => void this.#entries.delete(entry));
  }

  #write(entry: Entry, body: Body, writer: Principal, state: "Accepted" | "Updating", atOnce: boolean): void {
    const { arm } = this;
    const { failure: injected, durations } = arm;
    const before = entry.body;
    Object.assign(entry, { body, state });
    this.#start(entry, atOnce ? 0 : state === "Accepted" ? durations.armCreate : durations.armUpdate, () => {
      const failure = injected ?? this.kind.complete(entry, writer);
      if (failure && !arm.switches.armFailedUpdateShowsValues) entry.body = before;
      entry.state = failure ? "Failed" : "Succeeded";
      return failure;
    });
  }

  #start(entry: Entry, duration: number, finish: () => Failure | undefined): void {
    entry.operation = new Operation(this.arm, this.arm.now() + duration, finish);
    if (duration === 0) entry.operation.outcome();
  }

  #requireIdle({ state, name }: Entry): void {
    const doing = { Accepted: "Created", Updating: "Updated", Deleting: "Deleted", Succeeded: "", Failed: "" }[state];
    if (doing) throw armError(409, `ApplianceBeing${doing}`, `'${name}' is being ${doing.toLowerCase()}.`);
  }
}
