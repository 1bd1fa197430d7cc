import { mapValues } from "lodash";
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";
import { compact, formatPath, type JsonObject } from "../../diff";
import { manifest } from "../manifest";
import type { Adoptee } from "./exported-type";
import { changedAt, Code, type Fields, print, quoted } from "./expression";
import { fileNameOf, identifierOf, Names, pulumiNamesOf, variableOf } from "./names";
import { titleOf } from "./notes";
import { Referrer } from "./references";
import { secretsOf } from "./secrets";

const HEADER = `// Each resource adopts the object that its import option names. Remove those options after the first deploy.
// From that deploy on, removing a resource or destroying the stack deletes the object.`;

/** The module that says where the objects are. */
const CONNECTION = "connection";
const RESERVED = ["account", "accountId", "config", "pulumi", "workspace"];

/** What goes into one file of a project. It refers only to itself and to the areas before it. */
export interface Area {
  readonly name: string;
  readonly adoptees: readonly Adoptee[];
}

export interface ConfigSecret {
  readonly key: string;
  /** Names the field and the object. */
  readonly origin: string;
}

interface Style {
  readonly protect?: boolean;
}

/** The formatted program that adopts the objects, in one file, and the config that it needs. */
export async function writeProgram(
  adoptees: readonly Adoptee[],
  place: JsonObject,
  style: Style = {},
): Promise<{ text: string; secrets: readonly ConfigSecret[] }> {
  const program = new Program([{ name: "index", adoptees }], place, style);
  const { imports, constants, statements } = program.partsOf("index");
  const head = [HEADER, imports.join("\n"), [...constants, ...placeConstants(place)].join("\n")];
  return { text: await formatted([...head, ...statements]), secrets: program.secrets };
}

/** The same program with a module for each area, and a file for each dashboard, by their paths. */
export async function writeModules(
  areas: readonly Area[],
  place: JsonObject,
  style: Style = {},
): Promise<{ files: Map<string, string>; secrets: readonly ConfigSecret[] }> {
  const program = new Program(areas, place, { ...style, hasFiles: true });
  const modules = areas
    .map(({ name }) => ({ name, ...program.partsOf(name) }))
    .filter(({ statements }) => statements[0]);
  const names = Object.keys(place);
  const connection = names.length > 0 ? [`import { ${names.join(", ")} } from "./${CONNECTION}";`] : [];

  const files = new Map<string, string>();
  files.set("index.ts", await formatted([HEADER, modules.map(({ name }) => `import "./${name}";`).join("\n")]));
  if (names.length > 0)
    files.set(`${CONNECTION}.ts`, await formatted(placeConstants(place).map((constant) => `export ${constant}`)));
  for (const { name, imports, siblings, constants, statements } of modules)
    files.set(
      `${name}.ts`,
      await formatted([[...imports, ...connection, ...siblings].join("\n"), ...constants, ...statements]),
    );
  for (const [path, json] of program.dashboards) files.set(path, await formatted([json], "json"));
  return { files, secrets: program.secrets };
}

function placeConstants(place: JsonObject): string[] {
  return Object.entries(place).map(([name, value = null]) => `const ${name} = ${print(value)};`);
}

function formatted(paragraphs: readonly string[], parser = "babel-ts"): Promise<string> {
  return format(paragraphs.join("\n\n"), { parser, plugins: [babel, estree], printWidth: 120 });
}

interface Parts {
  readonly imports: string[];
  /** The imports from other areas. */
  readonly siblings: string[];
  readonly constants: string[];
  readonly statements: string[];
}

class Program {
  readonly secrets: ConfigSecret[] = [];
  /** The content of each, by the path of its file. */
  readonly dashboards = new Map<string, string>();
  private readonly referrer: Referrer;
  private readonly pulumiNameOf: (adoptee: Adoptee) => string;
  private readonly names = new Names(RESERVED);
  private readonly fileNames = new Names();
  private readonly areaOf: ReadonlyMap<Adoptee, Area>;
  private readonly begun = new Set<Adoptee>();
  /** Each comes after those that it refers to. */
  private readonly statements = new Map<Adoptee, string>();
  /** Only what is referred to has one. */
  private readonly variables = new Map<Adoptee, string>();
  /** The other areas that refer to each. */
  private readonly importers = new Map<Adoptee, Set<string>>();
  private readonly withConfig = new Set<Adoptee>();

  constructor(
    private readonly areas: readonly Area[],
    private readonly place: JsonObject,
    private readonly style: Style & { readonly hasFiles?: boolean },
  ) {
    this.areaOf = new Map(areas.flatMap((area) => area.adoptees.map((adoptee) => [adoptee, area] as const)));
    const adoptees = [...this.areaOf.keys()];
    const resources = adoptees.filter(({ lookup }) => lookup === undefined);
    this.referrer = new Referrer(adoptees, place.account !== undefined);
    this.pulumiNameOf = pulumiNamesOf(resources);
    // A lookup is written only once something refers to it.
    for (const resource of resources) this.declare(resource);
  }

  partsOf(area: string): Parts {
    const own = [...this.statements].filter(([adoptee]) => this.areaOf.get(adoptee)?.name === area);
    const used = [...new Set(own.map(([{ lookup, definition }]) => lookup ?? definition.type))].sort();
    const hasConfig = own.some(([adoptee]) => this.withConfig.has(adoptee));
    const siblings = this.areas.flatMap(({ name, adoptees }) => {
      const variables = adoptees
        .filter((each) => this.importers.get(each)?.has(area))
        .map((each) => this.variables.get(each));
      return variables.length > 0 ? [`import { ${variables.sort().join(", ")} } from "./${name}";`] : [];
    });
    return {
      imports: [
        ...(hasConfig ? [`import * as pulumi from "@pulumi/pulumi";`] : []),
        `import { ${used.join(", ")} } from ${quoted(manifest.name)};`,
      ],
      siblings,
      constants: hasConfig ? ["const config = new pulumi.Config();"] : [],
      statements: own.map(([adoptee, statement]) => {
        const variable = this.variables.get(adoptee);
        if (variable === undefined) return statement;
        return `${this.importers.has(adoptee) ? "export " : ""}const ${variable} = ${statement}`;
      }),
    };
  }

  private declare(adoptee: Adoptee): void {
    if (this.begun.has(adoptee)) return;
    this.begun.add(adoptee);
    const { definition, lookup, isShare, id } = adoptee;
    const place = mapValues(this.place, (_value, name) => new Code(name));
    if (lookup !== undefined) {
      this.statements.set(adoptee, `${lookup}(${print({ ...place, ...adoptee.args })});`);
      return;
    }
    const own = this.withFile(adoptee, this.withSecrets(adoptee));
    const args = {
      ...place,
      ...this.referrer.withReferences(adoptee, own, (target) => this.variableFor(target, adoptee)),
    };
    const options = compact({ import: isShare ? undefined : id, protect: this.style.protect ? true : undefined });
    const parts = [this.pulumiNameOf(adoptee), args, ...(Object.keys(options).length > 0 ? [options] : [])];
    this.statements.set(adoptee, `new ${definition.type}(${parts.map(print).join(", ")});`);
  }

  /** Of jobs that run each other in a circle, one keeps the other's id. So does what refers to a later area. */
  private variableFor(target: Adoptee, user: Adoptee): string | undefined {
    const [from, to] = [user, target].map((each) => this.areaOf.get(each)) as [Area, Area];
    if (this.areas.indexOf(to) > this.areas.indexOf(from)) return undefined;
    this.declare(target);
    if (!this.statements.has(target)) return undefined;
    if (!this.variables.has(target)) this.variables.set(target, this.names.take(variableOf(target)));
    if (from !== to) this.importers.set(target, (this.importers.get(target) ?? new Set<string>()).add(from.name));
    return this.variables.get(target);
  }

  private withSecrets(adoptee: Adoptee): Fields {
    return secretsOf(adoptee).reduce<Fields>((args, { path, name }) => {
      const key = this.names.take(identifierOf(variableOf(adoptee), name));
      this.secrets.push({ key, origin: `${formatPath(path)} of ${titleOf(adoptee.definition.type, adoptee)}` });
      this.withConfig.add(adoptee);
      return changedAt(args, path.map(String), () => new Code(`config.requireSecret(${quoted(key)})`)) as Fields;
    }, adoptee.args);
  }

  /** A dashboard's content goes into a file of its own, unless it has become a secret. */
  private withFile(adoptee: Adoptee, args: Fields): Fields {
    const { serializedDashboard: content, ...rest } = args;
    if (!this.style.hasFiles || typeof content !== "string") return args;
    const filePath = `dashboards/${this.fileNames.take(fileNameOf(adoptee), "-")}.lvdash.json`;
    this.dashboards.set(filePath, content);
    return { ...rest, filePath };
  }
}
