import { Reply } from "../kernel/reply";
import { azureIdentity } from "../sign-in/entra";
import { type Arm, armError, type Failure } from "./arm";

/** A long-running operation. It is carried out at the first read or poll after it is due. */
export class Operation {
  #outcome: Failure | "Succeeded" | undefined;

  constructor(
    private readonly arm: Arm,
    readonly doneAt: number,
    private readonly finish: () => Failure | undefined,
  ) {}

  /** `undefined` while it runs. */
  outcome(): Failure | "Succeeded" | undefined {
    if (this.arm.now() >= this.doneAt) this.#outcome ??= this.finish() ?? "Succeeded";
    return this.#outcome;
  }
}

const BASE = "providers/Microsoft.Databricks/locations/global";

/** The addresses at which operations are polled. */
export class Operations {
  readonly #byId = new Map<string | undefined, { operation: Operation; signature: string; result?: () => unknown }>();

  constructor(private readonly arm: Arm) {
    arm.route(`GET ${BASE}/:form/:id`, ({ params, query }) => {
      const { operation, signature, result } = this.#byId.get(params.id) ?? {};
      if (!operation || query.s !== signature) throw armError(404, "OperationNotFound", "The operation was not found.");
      const outcome = operation.outcome();
      const location = this.#link("operationResults", String(params.id));
      if (params.form === "operationResults") {
        if (typeof outcome === "object") throw armError(400, outcome.code, outcome.message);
        if (!outcome) return new Reply(202, "", { location });
        return result ? result() : new Reply(200);
      }
      if (!outcome) return Reply.json(202, { status: "Accepted" }, { location });
      return typeof outcome === "object" ? { status: "Failed", error: outcome } : { status: outcome };
    });
  }

  /** The headers of the answer to a write. A PUT has fewer than the other verbs. `Location` ends in the `result`. */
  headersFor(operation: Operation, method: string, result?: () => unknown): Record<string, string> {
    const { kernel, switches } = this.arm;
    if (method === "PUT" && switches.armPutHasNoPollingHeader) return {};
    const id = kernel.ids.uuid();
    this.#byId.set(id, { operation, result, signature: `${kernel.ids.hex(60).repeat(50)}+/=` });
    const seconds = Math.min(10, Math.floor((operation.doneAt - this.arm.now()) / 1000));
    return {
      ...(!switches.armPollsByLocation && { "azure-asyncoperation": this.#link("operationStatuses", id) }),
      ...((switches.armPollsByLocation || method !== "PUT") && { location: this.#link("operationResults", id) }),
      ...(method !== "PUT" && { "retry-after": String(seconds) }),
    };
  }

  #link(form: string, id: string): string {
    const { kernel } = this.arm;
    const query = new URLSearchParams({ "api-version": "2024-05-01", s: this.#byId.get(id)?.signature ?? "" });
    return `${kernel.url}/subscriptions/${azureIdentity(kernel).subscriptionId}/${BASE}/${form}/${id}?${query.toString()}`;
  }
}
