import _ from "lodash";
import { BaseTrial } from "../contract/trial.js";
import type { Program } from "../direct/index.js";
import type { Staged } from "./subject.js";
import type { Traffic } from "./traffic.js";
import type { Workspace } from "./workspace.js";

/** For how long reads may lag behind a write before what they show counts as wrong. */
const LAG_SECONDS = 30;

/** One subject on a new stack, in a workspace that holds nothing with the run's prefix but what was staged. */
export class LiveTrial extends BaseTrial {
  constructor(
    readonly subject: Staged & { readonly type: string },
    private readonly workspace: Workspace,
    { requests }: Pick<Traffic, "requests">,
  ) {
    super(subject, {
      ..._.pick(workspace.runtime, "env", "clock"),
      requests,
      writes: () => _.filter(requests, "write").map(({ method, path }) => `${method} ${path}`),
      clearLog: () => void requests.splice(0),
    });
  }

  readonly surroundings: Program = async (declare) => this.subject.needs?.(declare);

  get disruptions(): number | Promise<number> {
    return this.subject.disruptions?.() ?? 0;
  }

  async inspect(judge: (objects: readonly object[]) => void): Promise<void> {
    for (let waited = 0; ; waited++) {
      const objects = await this.subject.objects();
      const verdict = _.attempt(() => judge(objects));
      if (!_.isError(verdict)) return;
      if (waited === LAG_SECONDS) throw verdict;
      await this.workspace.sleep(1);
    }
  }

  /** Waits for the addition to show, since a deploy cannot keep what it cannot see. */
  async addForeign(): Promise<void> {
    const { foreign } = this.subject;
    if (!foreign) return;
    await foreign.add();
    await this.inspect((objects) => expect(objects).toMatchObject([foreign.live]));
  }

  letTimePass(): Promise<void> {
    return this.workspace.settle();
  }
}
