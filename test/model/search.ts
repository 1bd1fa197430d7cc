import fc from "fast-check";
import _ from "lodash";
import { type Emulator, startEmulator } from "../../src/emulator/index.js";
import type { Subject } from "../contract/subject.js";
import { play, Violation } from "./play.js";
import { labelOf, Reference } from "./reference.js";
import { type Sequence, sequencesOf } from "./sequence.js";

export interface Failure {
  readonly law: string;
  readonly sequence: Sequence;
  /** The shrunk sequence call by call, and the command that replays it. */
  readonly report: string;
}

const lawOf = (error: unknown) => (error instanceof Violation ? error.law : "the model runs");

/** Tries sequences on one subject. A seed stands for one sequence. */
export class Search {
  readonly tally = { sequences: 0, operations: 0, failedOperations: 0, requests: 0 };

  private constructor(
    private readonly reference: Reference,
    private readonly services: readonly [Emulator, Emulator],
  ) {}

  static async start(subject: Subject, all: readonly Subject[]): Promise<Search> {
    const start = () => startEmulator({ clock: "manual", cloud: subject.cloud });
    const services = [await start(), await start()] as const;
    return new Search(await Reference.of(subject, services[1], all), services);
  }

  async try(seed: number): Promise<Failure | undefined> {
    const { subject } = this.reference;
    let law: string | undefined;
    const property = fc.asyncProperty(sequencesOf(subject), async (sequence) => {
      try {
        const results = await play(this.reference, this.services[0], sequence);
        if (law !== undefined) return;
        this.tally.sequences++;
        this.tally.operations += results.length;
        this.tally.failedOperations += results.filter(({ errors }) => errors.length > 0).length;
        this.tally.requests += _.sumBy(results, ({ requests }) => requests.length);
      } catch (error) {
        // Shrinking keeps to the law that broke first.
        if ((law ??= lawOf(error)) === lawOf(error)) throw error;
      }
    });
    const { counterexample, errorInstance: error } = await fc.check(property, { seed, numRuns: 1, unbiased: true });
    if (!counterexample) return undefined;

    const [sequence] = counterexample;
    const report = [
      `${labelOf(subject)}, with these switches on: ${sequence.switches.join(", ") || "none"}`,
      error instanceof Violation ? error.message : (error as Error).stack,
      `Replay: npm run soak -- --only "${labelOf(subject)}" --seed ${seed} --count 1`,
    ].join("\n");
    return { law: lawOf(error), sequence, report };
  }

  async close(): Promise<void> {
    await Promise.all(this.services.map((service) => service.close()));
  }
}
