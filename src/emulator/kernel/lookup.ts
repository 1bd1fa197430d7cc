export function refuseUnknown(what: string, names: string[], known: readonly string[]): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`The emulator has no ${what} "${unknown}". It has: ${known.join(", ")}.`);
}

/** The one handle with this name or id. None or several is the test's mistake, so the error lists what there is. */
export function findOne<Handle extends { id: string; name: string }>(
  kind: string,
  handles: Handle[],
  nameOrId: string,
): Handle {
  const found = handles.filter(({ id, name }) => id === nameOrId || name === nameOrId);
  const [first] = found;
  if (!first) {
    const names = handles.map(({ name }) => `"${name}"`).join(", ") || "none";
    throw new Error(`The emulator has no ${kind} "${nameOrId}". It has: ${names}.`);
  }
  if (found.length > 1) {
    throw new Error(
      `More than one ${kind} is named "${nameOrId}". Give an id: ${found.map(({ id }) => id).join(", ")}.`,
    );
  }
  return first;
}
