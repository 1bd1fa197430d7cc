import _ from "lodash";
import type { Kernel } from "../kernel/kernel";
import { Refusal, Reply } from "../kernel/reply";
import type { Handler, RoutedRequest } from "../kernel/router";
import type { Principal } from "../kernel/tokens";
import { armPrincipal, azureIdentity } from "../sign-in/entra";
import { durations, switches } from "./settings";

export type Tags = Record<string, string>;

export interface ArmCall extends RoutedRequest {
  principal: Principal;
}

export interface Failure {
  code: string;
  message: string;
}

const API_VERSIONS = ["2026-01-01", "2024-05-01"];

export function armError(status: number, code: string, message: string): Refusal {
  return new Refusal(message, Reply.json(status, { error: { code, message } }));
}

/** The form in which ARM compares names, ids and regions: in lower case and without spaces. */
export function canonical(name: unknown): string | undefined {
  return typeof name === "string" ? name.toLowerCase().replaceAll(" ", "") : undefined;
}

/** What the resources of the one subscription share. */
export class Arm {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly durations: Readonly<typeof durations>;
  /** By canonical name. Programs make their groups with other providers, so an unlisted group counts as existing. */
  readonly groups = new Map<string | undefined, "made" | "managed" | "kept" | "deleted">();
  /** What an Azure policy sets at every write. */
  policyTags: Tags = {};
  /** How every operation but a delete ends, while it is set. */
  failure: Failure | undefined;

  constructor(readonly kernel: Kernel) {
    this.switches = kernel.switches(switches);
    this.durations = kernel.durations(durations);
  }

  now(): number {
    return this.kernel.clock.now();
  }

  /** Adds a route given as `GET resourceGroups/:group`. */
  route(methodAndPath: string, handle: Handler<ArmCall>): void {
    const checked: Handler<RoutedRequest> = (request) => {
      const principal = armPrincipal(this.kernel, request);
      const { subscription, group } = request.params;
      const version = request.query["api-version"]?.toString();
      if (version === undefined) {
        throw armError(
          400,
          "MissingApiVersionParameter",
          "The api-version query parameter is required for all requests.",
        );
      }
      if (!API_VERSIONS.includes(version)) {
        throw armError(400, "InvalidApiVersionParameter", `The api-version '${version}' is invalid.`);
      }
      if (canonical(subscription) !== azureIdentity(this.kernel).subscriptionId) {
        throw armError(404, "SubscriptionNotFound", `The subscription '${String(subscription)}' could not be found.`);
      }
      if (this.groups.get(canonical(group)) === "deleted") {
        throw armError(404, "ResourceGroupNotFound", `Resource group '${String(group)}' could not be found.`);
      }
      return handle({ ...request, principal });
    };
    this.kernel.openRoute(methodAndPath.replace(" ", " /subscriptions/:subscription/"), checked, { ignoreCase: true });
  }

  /** The tags that a write leaves. */
  tagsFrom(sent: Tags | null | undefined): Tags {
    const entries = Object.entries({ ...this.policyTags, ...sent, ...this.policyTags });
    const tags = _.uniqBy(entries, ([name]) => name.toLowerCase());
    if (tags.length > 50) throw armError(400, "TooManyTags", "A resource may have at most 50 tags.");
    const [invalidTag] =
      tags.find(([name, value]) => /[<>%&\\?/]/.test(name) || name.length > 512 || value.length > 256) ?? [];
    if (invalidTag !== undefined)
      throw armError(400, "InvalidTag", `The tag '${invalidTag}' is too long or has reserved characters.`);
    return Object.fromEntries(tags);
  }

  /** An answer, with its ids and regions normalised as ARM may normalise them. */
  normalised<View>(view: View): View {
    if (!this.switches.armRespells) return view;
    return _.cloneDeepWith(view, (value: unknown, key) => {
      if (typeof value !== "string") return undefined;
      if (key === "location") return _.startCase(value.replace(/north|south|east|west|central/g, " $& "));
      return /^\/subscriptions\//i.test(value) ? value.toLowerCase() : value;
    }) as View;
  }
}
