import { dirname, join } from "node:path";
import ts from "typescript";
import { COMPILER_OPTIONS, type Entry, entryIn } from "../../tools/reference/entry.js";

// Assignability alone would pass a lost optional field, a lost `readonly` and an `any`. Identity passes none of them.
const PRELUDE = `
type Identical<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function make<T>(): T;`;

/**
 * Has the compiler compare each export of a source file with the same export of the declarations written for it. `edit`
 * changes those declarations first.
 */
export function compare(source: string, built: string, edit = (text: string) => text) {
  const proof = join(dirname(source), "proof.ts");
  const host = ts.createCompilerHost(COMPILER_OPTIONS);
  // A class is both a type and a value, and is compared as both.
  const checks = [...exportsOf(source)].flatMap(([name, { flags }]) =>
    [...(flags & ts.SymbolFlags.Type ? [""] : []), ...(flags & ts.SymbolFlags.Value ? ["typeof "] : [])].map((of) => {
      const [a, b] = [`${of}source.${name}`, `${of}built.${name}`];
      return {
        name,
        line: `{ const to: ${b} = make<${a}>(), from: ${a} = make<${b}>(), same: Identical<${a}, ${b}> = true; }`,
      };
    }),
  );
  const text = [
    ...checks.map(({ line }) => line),
    `import type * as source from ${JSON.stringify(source.replace(/\.ts$/, ".js"))};`,
    `import type * as built from ${JSON.stringify(built.replace(/\.d\.ts$/, ".js"))};`,
    PRELUDE,
  ].join("\n");
  host.readFile = (file) => {
    if (file === proof) return text;
    const written = ts.sys.readFile(file);
    return withPublicMembers(file, file === built && written ? edit(written) : written);
  };

  const program = ts.createProgram([proof], COMPILER_OPTIONS, host);
  const file = program.getSourceFile(proof) as ts.SourceFile;
  const faults = program.getSemanticDiagnostics(file).map(({ start = 0, messageText }) => ({
    name: checks[file.getLineAndCharacterOfPosition(start).line]?.name,
    message: ts.flattenDiagnosticMessageText(messageText, "\n"),
  }));
  return { faults, source: entryIn(program, source), built: entryIn(program, built) };
}

/** The names alone need no other package's files, which are most of the work. */
function exportsOf(file: string): Entry["exports"] {
  const options = { ...COMPILER_OPTIONS, noLib: true, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name.includes("/node_modules/") ? undefined : ts.sys.readFile(name));
  return entryIn(ts.createProgram([file], options, host), file).exports;
}

/** Classes from two files are never compatible if a member is not public, so both sides are read without those. */
function withPublicMembers(file: string, text: string | undefined): string | undefined {
  if (text === undefined || file.includes("/node_modules/") || !file.endsWith(".ts")) return text;
  const members = ts
    .createSourceFile(file, text, ts.ScriptTarget.Latest)
    .statements.filter(ts.isClassDeclaration)
    .flatMap((each) => [...each.members])
    .filter((each) => each.name && ts.getCombinedModifierFlags(each) & ts.ModifierFlags.NonPublicAccessibilityModifier);
  return members.reduceRight((rest, { pos, end }) => rest.slice(0, pos) + rest.slice(end), text);
}
