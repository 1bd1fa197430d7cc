import _ from "lodash";
import { CATALOG_THEMES } from "./programs/catalog/blueprints.js";
import { ALL_THEMES, Search } from "./search.js";

const SEQUENCES_EACH = 8;
/** A sequence in a metastore takes about twice as many calls. */
const SEQUENCES_IN_METASTORE = 2;

test.each(ALL_THEMES)("programs of %s keep the laws in any order", async (theme) => {
  const count = theme in CATALOG_THEMES ? SEQUENCES_IN_METASTORE : SEQUENCES_EACH;
  const search = await Search.ofPrograms(theme);
  expect((await search.firstFailure(_.range(1, 1 + count)))?.report ?? "").toBe("");
});
