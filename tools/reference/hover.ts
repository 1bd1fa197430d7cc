// The compiler drops the comments on a schema's fields from the declarations that it emits. This puts them back, each
// with the effect of a change, so that the installed package shows on hover what the reference says.
import { writeFileSync } from "node:fs";
import groupBy from "lodash/groupBy";
import type ts from "typescript";
import { openEntry } from "./entry";
import { flattened } from "./fields";
import { type Argument, surfaceOf } from "./surface";

function argumentsIn(file: string): Map<string, Argument> {
  return new Map(
    surfaceOf(openEntry(file)).flatMap(({ name, args, outputs }) => [
      ...flattened(args).map((field) => [`${name}(${field.path.join(".")})`, field] as const),
      ...flattened(outputs).map((field) => [`${name}.${field.path.join(".")}`, field] as const),
    ]),
  );
}

/** One declaration may serve several resources. It then tells an effect only if they agree on it. */
function hoverOf(uses: readonly Argument[]): string {
  const [effect, ...others] = new Set(uses.flatMap((use) => use.effect ?? []));
  const change = effect === undefined || others.length > 0 ? "" : ` On change: ${effect}.`;
  return `${uses[0]?.comment ?? ""}${change}`.replaceAll("*/", "*\\/");
}

const written = argumentsIn("src/index.ts");
const uses = new Map<ts.Declaration, Argument[]>();
for (const [key, { declaration }] of argumentsIn("dist/index.d.ts")) {
  const field = written.get(key);
  if (declaration && field?.comment) uses.set(declaration, [...(uses.get(declaration) ?? []), field]);
}

for (const [file, declarations] of Object.entries(groupBy([...uses.keys()], (each) => each.getSourceFile().fileName))) {
  const inOrder = declarations.sort((a, b) => a.pos - b.pos);
  const text = inOrder[0]?.getSourceFile().text ?? "";
  let from = 0;
  const pieces = inOrder.map((declaration) => {
    const before = text.slice(from, declaration.getStart(undefined, true));
    from = declaration.getStart();
    return `${before}/** ${hoverOf(uses.get(declaration) ?? [])} */ `;
  });
  writeFileSync(file, pieces.join("") + text.slice(from));
}
