import fc from "fast-check";
import _ from "lodash";
import { type Emulator, startEmulator } from "../../src/emulator/index.js";
import type { Subject } from "../contract/subject.js";
import type { Result } from "../direct/index.js";
import { play, Violation } from "./play.js";
import { type CatalogTheme, CATALOG_THEMES } from "./programs/catalog/blueprints.js";
import { play as playCatalog } from "./programs/catalog/play.js";
import { sequencesOf as catalogSequences } from "./programs/catalog/sequence.js";
import { type Theme, THEMES } from "./programs/edits.js";
import { play as playProgram } from "./programs/play.js";
import { sequencesOf as programSequences } from "./programs/sequence.js";
import { labelOf, Reference } from "./reference.js";
import { type Sequence, sequencesOf } from "./sequence.js";

export interface Failure<S = Sequence> {
  readonly law: string;
  readonly sequence: S;
  /** The shrunk sequence call by call, and the command that replays it. */
  readonly report: string;
}

const lawOf = (error: unknown) => (error instanceof Violation ? error.law : "the model runs");

/** Something to try random sequences on. */
interface Game<S> {
  readonly label: string;
  readonly sequences: fc.Arbitrary<S>;
  readonly services: readonly Emulator[];
  play(sequence: S): Promise<Result[]>;
  setting(sequence: S): string;
}

export type AnyTheme = Theme | CatalogTheme;

export const ALL_THEMES = Object.keys({ ...THEMES, ...CATALOG_THEMES }) as AnyTheme[];

const isOfCatalog = (theme: AnyTheme): theme is CatalogTheme => theme in CATALOG_THEMES;
const withSwitches = ({ switches }: Pick<Sequence, "switches">) =>
  `with these switches on: ${switches.join(", ") || "none"}`;

export const labelOfTheme = (theme: AnyTheme): string => `Programs of ${theme}`;

/** Tries sequences on one subject, or on programs of one theme. A seed stands for one sequence. */
export class Search<S = Sequence> {
  readonly tally = { sequences: 0, operations: 0, failedOperations: 0, requests: 0 };

  private constructor(
    private readonly game: Game<S>,
    private readonly shrinks = true,
  ) {}

  static async start(subject: Subject, all: readonly Subject[], { shrinks = true } = {}): Promise<Search> {
    const start = () => startEmulator({ clock: "manual", cloud: subject.cloud, metastore: subject.needsMetastore });
    const services = [await start(), await start()] as const;
    const reference = await Reference.of(subject, services[1], all);
    return new Search(
      {
        label: labelOf(subject),
        sequences: sequencesOf(subject),
        services,
        play: (sequence) => play(reference, services[0], sequence),
        setting: withSwitches,
      },
      shrinks,
    );
  }

  static async ofPrograms(theme: AnyTheme, { shrinks = true } = {}): Promise<Search<unknown>> {
    const service = await startEmulator({ clock: "manual", metastore: isOfCatalog(theme) });
    if (isOfCatalog(theme)) {
      return new Search(
        {
          label: labelOfTheme(theme),
          sequences: catalogSequences(theme),
          services: [service],
          play: (sequence) => playCatalog(service, sequence),
          setting: withSwitches,
        },
        shrinks,
      );
    }
    return new Search(
      {
        label: labelOfTheme(theme),
        sequences: programSequences(theme),
        services: [service],
        play: (sequence) => playProgram(service, sequence),
        setting: ({ ignoresCase }) => `in a workspace that ${ignoresCase ? "ignores" : "minds"} the case of paths`,
      },
      shrinks,
    );
  }

  async try(seed: number): Promise<Failure<S> | undefined> {
    const { game } = this;
    let law: string | undefined;
    const property = fc.asyncProperty(game.sequences, async (sequence) => {
      try {
        const results = await game.play(sequence);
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
    const { counterexample, errorInstance: error } = await fc.check(property, {
      seed,
      numRuns: 1,
      unbiased: true,
      endOnFailure: !this.shrinks,
    });
    if (!counterexample) return undefined;

    const [sequence] = counterexample;
    const report = [
      `${game.label}, ${game.setting(sequence)}`,
      error instanceof Violation ? error.message : (error as Error).stack,
      `Replay: npm run soak -- --only "${game.label}" --seed ${seed} --count 1`,
    ].join("\n");
    return { law: lawOf(error), sequence, report };
  }

  /** Tries the seeds in turn until any law breaks, or the given one, and then closes the search. */
  async firstFailure(seeds: readonly number[], law?: string): Promise<Failure<S> | undefined> {
    try {
      for (const seed of seeds) {
        const failure = await this.try(seed);
        if (failure && failure.law === (law ?? failure.law)) return failure;
      }
      return undefined;
    } finally {
      await this.close();
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.game.services.map((service) => service.close()));
  }
}
