export type Field = string | readonly (string | number)[];

/** Reports a fault in a field. The message reads on from the field's name, says what to do, and quotes no value. */
export type Report = (field: Field, message: string) => void;

/** Looks for faults across fields. It ends silently at the first unknown value that it reads, so keep each one small. */
export type Check<Args> = (args: Args, report: Report) => void;

export function listed(words: readonly string[], joint = "and"): string {
  return words.length < 3
    ? words.join(` ${joint} `)
    : `${words.slice(0, -1).join(", ")} ${joint} ${words.at(-1) ?? ""}`;
}

/** Reports under a field further down. */
export function reportUnder(report: Report, ...prefix: (string | number)[]): Report {
  return (field: Field, message) => {
    report([...prefix, ...(typeof field === "string" ? field.split(".").filter(Boolean) : field)], message);
  };
}

/** For the two checks below, where the choice is among ids or the like: a value that is not known yet counts as given. */
export function presenceIn(value: object): Record<string, true> {
  return Object.fromEntries(Object.keys(value).map((key) => [key, true]));
}

export function atMostOneOf<T extends object>(value: T, keys: readonly (keyof T & string)[], report: Report): void {
  const given = keys.filter((key) => value[key] !== undefined);
  if (given.length > 1) report([], `has ${listed(given)}, which exclude each other. Keep one.`);
}

export function exactlyOneOf<T extends object>(value: T, keys: readonly (keyof T & string)[], report: Report): void {
  atMostOneOf(value, keys, report);
  if (keys.every((key) => value[key] === undefined)) report([], `needs one of ${listed(keys, "or")}.`);
}
