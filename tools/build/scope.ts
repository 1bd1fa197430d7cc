import upperFirst from "lodash/upperFirst";
import ts from "typescript";
import type { Argument } from "../reference/surface";

/** Where a type is used. */
export interface Place {
  /** The export, and then the fields that lead from it. */
  readonly path: readonly string[];
  /** What the reference says of the fields below, if they are a resource's arguments. */
  readonly fields: readonly Argument[];
}

/** The declarations of a file that are not exported, and their names. */
export class Scope {
  readonly declarations: string[] = [];
  private readonly taken: Set<string>;
  private readonly namesByText = new Map<string, string>();

  constructor(
    private readonly checker: ts.TypeChecker,
    exported: Iterable<string>,
  ) {
    this.taken = new Set(exported);
  }

  /** A free name: the one that the source gives, or else the field's, with as much of the path as makes it unique. */
  newName({ path }: Place, written?: string): string {
    const [root = "", ...fields] = path.map((step) => upperFirst(step.replace(/\W/g, "")));
    const suffix = root.endsWith("Args") ? "Args" : "";
    const owner = root.replace(/Args$/, "");
    const field = fields.at(-1) ?? "Fields";
    const last = written ?? `${/^(Fields|Args|Options)$/.test(field) ? owner : ""}${field}${suffix}`;
    const candidates = [last, `${owner}${last}`, `${owner}${fields.at(-2) ?? ""}${last}`];
    let name = candidates.find((each) => this.isFree(each));
    for (let count = 2; name === undefined; count++) {
      if (this.isFree(`${owner}${last}${count}`)) name = `${owner}${last}${count}`;
    }
    this.taken.add(name);
    return name;
  }

  /**
   * Names a type, once for all the places where it reads the same. It is an alias, since an interface could not be passed
   * as a `Record`, nor be written out in the declarations of a program that exports a value of it.
   */
  alias(text: string, nameIfNew: () => string): string {
    return this.namesByText.get(text) ?? this.declare(nameIfNew(), text);
  }

  declare(name: string, text: string): string {
    this.namesByText.set(text, name);
    this.declarations.push(`type ${name} = ${text};`);
    return name;
  }

  private isFree(name: string): boolean {
    const isGlobal = this.checker.resolveName(name, undefined, ts.SymbolFlags.Type, false) !== undefined;
    return /^[A-Z]/.test(name) && !this.taken.has(name) && !isGlobal;
  }
}
