import _ from "lodash";
import type { Emulator } from "../../src/emulator/index.js";
import type { Subject } from "../contract/subject.js";
import { Trial } from "../contract/trial.js";
import { type Edit, editsOf, patchOf } from "./edits.js";

/** What the service holds, in terms that depend on no id, time or switch. The product's diff has no part in it. */
export interface Picture {
  readonly objects: number;
  /** The objects of each type that the subject needs. */
  readonly needed: Record<string, number>;
  /** The `live` of each edit that the object bears out. */
  readonly holds: object[];
}

export function holds(trial: Trial, live: object): boolean {
  return trial.objects.some((object) => !_.isError(_.attempt(() => expect(object).toMatchObject(live))));
}

/** What a subject does when nothing goes wrong, as learnt from deploys to an empty service of its own. */
export class Reference {
  private readonly pictures = new Map<string, Picture | undefined>();
  private needed: Subject[] = [];
  /** The edits that restart or roll. */
  readonly disruptive: Edit[] = [];
  /** What others add sits in a parent, and so is still there when the resource has gone and come back. */
  doAdditionsOutlive = false;

  private constructor(
    readonly subject: Subject,
    private readonly service: Emulator,
  ) {}

  static async of(subject: Subject, service: Emulator, all: readonly Subject[]): Promise<Reference> {
    const reference = new Reference(subject, service);
    await reference.learn(all);
    return reference;
  }

  /** What a first deploy of these edits leaves, or of no resource at all. `undefined` if they do not go together. */
  async after(edits: readonly Edit[] | undefined): Promise<Picture | undefined> {
    const key = String(edits?.map((edit) => editsOf(this.subject).indexOf(edit)).sort());
    if (!this.pictures.has(key)) {
      const trial = this.begin();
      const { errors } = await trial.stack.trying.up(
        edits ? trial.program(patchOf(this.subject, edits)) : trial.surroundings,
      );
      if (errors.length > 0 && _.size(edits) < 2) throw new Error(errors.join("\n"));
      this.pictures.set(key, errors.length === 0 ? this.pictureOf(trial) : undefined);
    }
    return this.pictures.get(key);
  }

  pictureOf(trial: Trial): Picture {
    const counts = this.needed.map((each) => [labelOf(each), each.objects(trial.service).length]);
    return {
      objects: trial.objects.length,
      needed: Object.fromEntries(counts),
      holds: _.compact(_.map(editsOf(this.subject), "live")).filter((live) => holds(trial, live)),
    };
  }

  private begin(): Trial {
    this.service.reset();
    return new Trial(this.subject, this.service);
  }

  private async learn(all: readonly Subject[]): Promise<void> {
    const { foreign, disruptions } = this.subject;
    const trial = this.begin();
    await trial.stack.up(trial.surroundings);
    const types = _.map(trial.stack.state, "type");
    this.needed = all.filter((each) => types.includes(each.type) && each.objects(this.service).length > 0);

    if (foreign) {
      await trial.stack.up(trial.program());
      foreign.add(this.service);
      await trial.stack.up(trial.surroundings);
      await trial.stack.up(trial.program());
      this.doAdditionsOutlive = holds(trial, foreign.live);
    }
    for (const edit of disruptions ? editsOf(this.subject) : []) {
      if (edit.effect === "restart" || edit.effect === "roll") this.disruptive.push(edit);
      if (edit.effect !== "unstated") continue;
      const each = this.begin();
      await each.stack.up(each.program());
      await each.stack.up(each.program(edit.args));
      if (each.disruptions > 0) this.disruptive.push(edit);
    }
  }
}

export function labelOf({ type, variant }: Subject): string {
  return _.compact([type, variant]).join(", ");
}
