import fc from "fast-check";
import type { SwitchName } from "../../../../src/emulator/index.js";
import { plain } from "../../sequence.js";
import { circumstances, type Deploy as PlainDeploy, rarely, small } from "../sequence.js";
import type { CatalogTheme } from "./blueprints.js";
import { type Edit, VERBS } from "./edits.js";
import type { Interference } from "./metastore.js";

export interface Deploy extends Omit<PlainDeploy, "edits"> {
  /** The user first does what the last error said, so that one fault does not stop every deploy at the same point. */
  readonly heedsError: boolean;
  readonly edits: readonly Edit[];
  /** Each bit says whether others first put data into one of the objects. */
  readonly fills: number;
  readonly interference: Interference | undefined;
}

export interface Sequence {
  /** Picks for the first program, two for each of its resources. */
  readonly start: readonly number[];
  readonly deploys: readonly Deploy[];
  readonly switches: SwitchName[];
  readonly theme: CatalogTheme;
}

const SWITCHES: SwitchName[] = [
  "catalogIdsAbsent",
  "catalogListsOmitFields",
  "catalogPagesStartEmpty",
  "catalogErrorsReworded",
  "defaultSchemaIsNotContent",
];

const verbs = [...Object.keys(VERBS), "rename", "rename", "remove", "forceDestroy", "renameInPulumi"] as Edit["verb"][];
const edit = plain<Edit>({ verb: fc.constantFrom(...verbs), picks: fc.tuple(small, small, small) });
const interference = plain<Interference>({
  verb: fc.constantFrom("rename", "displace", "remake", "squat", "pounce"),
  picks: fc.tuple(small, small),
});
const deploy = plain<Deploy>({
  heedsError: fc.boolean(),
  edits: fc.array(edit, { maxLength: 3 }),
  fills: fc.nat(255),
  interference: rarely(5, interference),
  ...circumstances,
});

export function sequencesOf(theme: CatalogTheme): fc.Arbitrary<Sequence> {
  return plain<Sequence>({
    start: fc.array(small, { minLength: 12, maxLength: 12 }),
    deploys: fc.array(deploy, { minLength: 1, maxLength: 6, size: "max" }),
    switches: fc.subarray(SWITCHES),
    theme: fc.constant(theme),
  });
}
