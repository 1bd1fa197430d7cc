import { randomInt } from "node:crypto";
import { InvalidArgumentError, program } from "commander";
import { expect } from "expect";
import _ from "lodash";
import { allSubjects } from "../contract/subjects.js";
import { labelOf } from "./reference.js";
import { ALL_THEMES, labelOfTheme, Search } from "./search.js";

interface Options {
  readonly seed: number;
  readonly count: number;
  readonly only?: string[];
  readonly programs?: boolean;
  readonly keepGoing?: boolean;
}

const PROGRESS_EVERY = 500;

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 999999999.");
}

async function soak({ seed, count, only, programs, keepGoing }: Options): Promise<void> {
  const shrinks = !keepGoing;
  const all = await allSubjects();
  const subjects = all.map((subject) => ({
    label: labelOf(subject),
    start: () => Search.start(subject, all, { shrinks }),
  }));
  const themes = ALL_THEMES.map((theme) => ({
    label: labelOfTheme(theme),
    start: () => Search.ofPrograms(theme, { shrinks }),
  }));
  const labels = _.map([...subjects, ...themes], "label");
  const [unknown] = _.difference(only, labels);
  if (unknown !== undefined) program.error(`There is no subject "${unknown}". Pick from:\n${labels.join("\n")}`);
  const usual = programs ? themes : subjects;
  const chosen = only ? [...subjects, ...themes].filter(({ label }) => only.includes(label)) : usual;
  console.log(`${count} sequences over ${chosen.length} subjects, from seed ${seed}`);

  const searches: Search<unknown>[] = [];
  const failed = new Set<Search<unknown>>();
  for (const { start } of chosen) searches.push(await start());
  for (let index = 0; index < count; index++) {
    const search = searches[index % searches.length] as Search<unknown>;
    const failure = failed.has(search) && !keepGoing ? undefined : await search.try(seed + index);
    if (failure) {
      failed.add(search);
      console.log(`\n${failure.report}\n`);
    }
    if ((index + 1) % PROGRESS_EVERY === 0) console.log(`${index + 1} after ${Math.round(process.uptime())} s`);
  }
  await Promise.all(searches.map((search) => search.close()));

  const total = (key: keyof Search["tally"]) => _.sumBy(searches, ({ tally }) => tally[key]);
  console.log(
    `${total("sequences")} sequences converged, with ${total("operations")} operations ` +
      `(${total("failedOperations")} of them failed on the way) and ${total("requests")} requests.`,
  );
  if (failed.size > 0)
    program.error(`${failed.size} subjects broke a law${keepGoing ? "" : ", and were tried no further"}.`);
}

// The subjects and the harness are written for jest, whose sandbox would slow a long run down.
Object.assign(globalThis, { expect });

void program
  .name("npm run soak --")
  .description("Plays random sequences of edits and faults, and checks that one clean deploy converges after each.")
  .option("--seed <number>", "the seed of the first sequence", wholeNumber, randomInt(1, 1e9))
  .option("--count <number>", "how many sequences", wholeNumber, 10_000)
  .option("--only <subjects...>", 'such as Cluster or "User, in the account"')
  .option("--programs", "plays small programs of related resources, and not one resource at a time")
  .option("--keep-going", "prints each failure as it is, with no shrinking, and goes on with its subject")
  .action(soak)
  .parseAsync();
