// What the contract would pass over in silence. The subjects of one type count together, so a variant repeats nothing.
import _ from "lodash";
import { argumentsOf, playsOf } from "./field-changes.js";
import type { Part, Subject } from "./subject.js";

/** Options that the lifecycle alone reads, in one way for every type, with the tests that cover them. */
const SHARED_OPTIONS: Readonly<Record<string, string>> = {
  workspace: 'The promise "no cycles" changes it for every subject',
  account: 'The promise "no cycles" changes it for every subject',
  ifExists: "forced.slow.ts sets it for every subject, and test/providers/lifecycle has each of its values",
  allowReplace: "forced.slow.ts turns it on and off for every subject that holds data",
};

const PARTS: Readonly<Record<Part, string>> = {
  changes: "[{ args, writes, live }]",
  foreign: "{ add: (service) => <someone else's edit>, live }",
  removable: "{ args, live }",
  zeros: "{ args, sent }",
};

/** The arguments of a type, by whether one of its subjects changes them, a reason is given, or neither. */
function coverageOf(type: string, subjects: readonly Subject[]) {
  const all = Object.keys(argumentsOf(type));
  const changed = _.intersection(all, _.map(subjects.flatMap(playsOf), "field"));
  const reasons = {
    ...SHARED_OPTIONS,
    ...Object.assign({}, ...subjects.map(({ fields }) => _.pickBy(fields, _.isString))),
  };
  const [excused, missing] = _.partition(_.difference(all, changed), (field) => reasons[field]);
  return { changed, excused, missing };
}

/** What the subjects of a type lack or get wrong, each as the text to add or remove. */
export function gapsOf(type: string, subjects: readonly Subject[]): string[] {
  const { changed, missing } = coverageOf(type, subjects);
  const entries = subjects.flatMap(({ fields = {} }) => Object.entries(fields));
  const has = (part: string) => subjects.some((subject) => !_.isEmpty(subject[part]));
  const isExcused = (part: string) => subjects.some(({ lacks }) => lacks?.[part]);
  return [
    ...missing.map(
      (field) =>
        `No subject changes ${field}. Add  fields: { ${field}: { to: <a new value>, effect?, live? } }  or  ` +
        `fields: { ${field}: "<why it cannot be changed here>" }`,
    ),
    ...entries.flatMap(([field, entry]) => {
      if (!(field in argumentsOf(type))) return `fields.${field} is not an argument. Remove it.`;
      return _.isString(entry) && changed.includes(field) ? `${field} is changed. Remove its reason from fields.` : [];
    }),
    ...Object.entries(PARTS).flatMap(([part, shape]) => {
      if (has(part) !== isExcused(part)) return [];
      return has(part)
        ? `A subject has ${part}. Remove lacks.${part}.`
        : `No subject has ${part}. Add  ${part}: ${shape}  or  lacks: { ${part}: "<why the type has none>" }`;
    }),
    ...(subjects.every(({ isRepetition }) => isRepetition)
      ? ["No subject meets faults in every run. Remove isRepetition from one."]
      : []),
  ];
}
