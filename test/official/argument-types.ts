import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import ts from "typescript";

export type Difference = "only theirs" | "only ours" | "required here" | "another type";

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  moduleResolution: ts.ModuleResolutionKind.NodeNext,
  types: [],
};

const RESOURCES = join(__dirname, "../../src/resources");

/**
 * Has the compiler compare the arguments of our resources, at every depth, with those of their counterparts in
 * `@pulumi/databricks`. Gives the differences by path, such as `Cluster.libraries[].providerConfig`.
 */
export function compareArguments(counterparts: Readonly<Record<string, string>>): Record<string, Difference> {
  // One file a resource, as either package's index is slow to compile.
  const files = readdirSync(RESOURCES, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => ({ path: join(RESOURCES, file), text: readFileSync(join(RESOURCES, file), "utf8") }));
  const theirs = (name: string) => require.resolve(`@pulumi/databricks/${_.lowerFirst(name)}`).replace(/js$/, "d.ts");
  const ours = (name: string) => files.find(({ text }) => text.includes(`export class ${name} `))?.path ?? name;
  const pairs = Object.entries(counterparts);
  const program = ts.createProgram(
    pairs.flatMap(([our, their]) => [ours(our), theirs(their)]),
    OPTIONS,
  );
  const checker = program.getTypeChecker();

  function argumentsIn(file: string, name: string): ts.Type {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol;
    return checker.getDeclaredTypeOfSymbol(checker.tryGetMemberInModuleExports(`${name}Args`, module) as ts.Symbol);
  }

  return Object.fromEntries(
    pairs.flatMap(([our, their]) =>
      compare(checker, our, argumentsIn(theirs(their), their), argumentsIn(ours(our), our)),
    ),
  );
}

type Found = [path: string, difference: Difference];

function compare(checker: ts.TypeChecker, path: string, theirs: ts.Type, ours: ts.Type): Found[] {
  // A type that fails to resolve is `any`, which would agree with everything.
  if ((theirs.flags | ours.flags) & ts.TypeFlags.Any) throw new Error(`${path} has no type`);
  const found = compareParts(checker, path, structureOf(theirs), structureOf(ours));
  const isExplained = found.some(([, difference]) => difference !== "only ours");
  return isExplained || checker.isTypeAssignableTo(theirs, ours) ? found : [...found, [path, "another type"]];
}

function compareParts(checker: ts.TypeChecker, path: string, theirs?: ts.Type, ours?: ts.Type): Found[] {
  if (!theirs || !ours) return [];
  const [theirEntry, ourEntry] = [theirs, ours].map((type) => type.getNumberIndexType() ?? type.getStringIndexType());
  if (theirEntry && ourEntry) return compare(checker, `${path}[]`, theirEntry, ourEntry);

  const keys = _.union(...[theirs, ours].map((type) => _.map(type.getProperties(), "name")));
  return keys.flatMap((key): Found[] => {
    const [their, our, at] = [theirs.getProperty(key), ours.getProperty(key), `${path}.${key}`];
    if (!our) return [[at, "only theirs"]];
    if (!their) return [[at, "only ours"]];
    if (their.flags & ~our.flags & ts.SymbolFlags.Optional) return [[at, "required here"]];
    return compare(checker, at, checker.getTypeOfSymbol(their), checker.getTypeOfSymbol(our));
  });
}

/** The object, list or map that an `Input` takes, if it takes one. */
function structureOf(input: ts.Type): ts.Type | undefined {
  return (input.isUnion() ? input.types : [input]).find(
    (type) => type.flags & ts.TypeFlags.Object && !["Promise", "OutputInstance"].includes(type.symbol?.name),
  );
}
