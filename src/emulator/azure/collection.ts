import _ from "lodash";
import { z } from "zod";
import type { Principal } from "../kernel/tokens";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { azureIdentity } from "../sign-in/entra";
import { type Arm, armError, type Failure, canonical } from "./arm";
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
  /** The group and the name are in the case in which they were last sent. */
  group: string;
  name: string;
  body: Body;
  state: "Accepted" | "Updating" | "Deleting" | "Succeeded" | "Failed";
  operation?: Operation;
  /** What a workspace's entry stands for, once it is made. */
  workspace?: Workspace;
}

/** What is particular to a type of resource. */
export interface ResourceType {
  /** As in ARM's paths. */
  readonly name: "workspaces" | "accessConnectors";
  isImmediate(method: string): boolean;
  /** What a PUT would leave. Throws to refuse it. */
  accept(sent: Body, current: Entry | undefined): Body;
  /** The same for a PATCH, whose tags are in `body` already. */
  acceptPatch(sent: unknown, body: Body, current: Entry): Body;
  /** Fills in what the service does once a write is carried out, or gives the reason why it fails. */
  complete(entry: Entry, writer: Principal): Failure | undefined;
  /** A delete begins. Throws to refuse it. */
  beginDelete(entry: Entry, force: boolean): void;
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
    readonly type: ResourceType,
  ) {}

  all(): Entry[] {
    for (const entry of [...this.#entries]) entry.operation?.outcome();
    return [...this.#entries];
  }

  find(group: unknown, name: unknown): Entry | undefined {
    return this.all().find(
      (entry) => canonical(entry.group) === canonical(group) && canonical(entry.name) === canonical(name),
    );
  }

  idOf({ group, name }: Entry): string {
    const { subscriptionId } = azureIdentity(this.arm.kernel);
    return `/subscriptions/${subscriptionId}/resourceGroups/${group}/providers/Microsoft.Databricks/${this.type.name}/${name}`;
  }

  view(entry: Entry): Wire {
    const { properties, tags, ...body } = this.type.view(entry);
    return this.arm.normalised({
      id: this.idOf(entry),
      name: entry.name,
      type: `Microsoft.Databricks/${this.type.name}`,
      ...body,
      tags: _.isEmpty(tags) ? null : tags,
      properties: { ...properties, provisioningState: entry.state },
    });
  }

  /** An upsert: nothing tells a create from an update. */
  put(
    group: string,
    name: string,
    sent: unknown,
    writer: Principal,
    immediately = this.type.isImmediate("PUT"),
  ): Entry {
    const current = this.find(group, name);
    const given = readBody(Body, sent);
    if (!/^[\w-]{3,64}$/.test(name)) throw armError(400, "InvalidResourceName", `The name '${name}' is invalid.`);
    if (current) this.#requireIdle(current);
    if (current && canonical(current.body.location) !== canonical(given.location)) {
      const message = `The resource '${name}' already exists in location '${current.body.location}'.`;
      throw armError(409, "InvalidResourceLocation", message);
    }
    const normal = { ...given, location: String(canonical(given.location)), tags: this.arm.tagsFrom(given.tags) };
    const body = this.type.accept(normal, current);
    const entry = Object.assign(current ?? { body, state: "Accepted" as const }, { group, name });
    this.#entries.add(entry);
    this.#write(entry, body, writer, current ? "Updating" : "Accepted", immediately);
    return entry;
  }

  patch(entry: Entry, sent: unknown, writer: Principal): void {
    this.#requireIdle(entry);
    const { tags = entry.body.tags } = readBody(Tagged, sent);
    const body = this.type.acceptPatch(sent, { ...entry.body, tags: this.arm.tagsFrom(tags) }, entry);
    this.#write(entry, body, writer, "Updating", this.type.isImmediate("PATCH"));
  }

  delete(entry: Entry, force: boolean, immediately = this.type.isImmediate("DELETE")): void {
    this.#requireIdle(entry);
    this.type.beginDelete(entry, force);
    entry.state = "Deleting";
    this.#start(entry, immediately ? 0 : this.arm.durations.armDelete, () => void this.#entries.delete(entry));
  }

  #write(entry: Entry, body: Body, writer: Principal, state: "Accepted" | "Updating", immediately: boolean): void {
    const { arm } = this;
    const { failure: injected, durations } = arm;
    const before = entry.body;
    Object.assign(entry, { body, state });
    this.#start(entry, immediately ? 0 : state === "Accepted" ? durations.armCreate : durations.armUpdate, () => {
      const failure = injected ?? this.type.complete(entry, writer);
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
