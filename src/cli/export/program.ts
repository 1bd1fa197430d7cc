import mapValues from "lodash/mapValues";
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";
import { formatPath, type JsonObject } from "../../diff";
import { manifest } from "../manifest";
import { changedAt, Code, type Fields, print, quoted } from "./expression";
import { identifierOf, Names, pulumiNamesOf, variableOf } from "./names";
import { withReferences } from "./references";
import { secretsOf } from "./secrets";
import { type Adoptee, titleOf } from "./survey";

const HEADER = `// Each resource adopts the object that its import option names. Remove those options after the first deploy.
// From that deploy on, removing a resource or destroying the stack deletes the object.`;

export interface ConfigSecret {
  readonly key: string;
  /** Names the field and the object. */
  readonly origin: string;
}

/** The formatted program that adopts the objects, and the config that it needs. */
export async function writeProgram(
  adoptees: readonly Adoptee[],
  place: JsonObject,
): Promise<{ text: string; secrets: readonly ConfigSecret[] }> {
  const program = new Program(adoptees, place);
  const text = await format(program.source(), { parser: "babel-ts", plugins: [babel, estree], printWidth: 120 });
  return { text, secrets: program.secrets };
}

class Program {
  readonly secrets: ConfigSecret[] = [];
  private readonly byId: ReadonlyMap<string, Adoptee>;
  private readonly pulumiNameOf: (adoptee: Adoptee) => string;
  private readonly names = new Names();
  private readonly begun = new Set<Adoptee>();
  /** Each comes after those that it refers to. */
  private readonly statements = new Map<Adoptee, string>();
  /** Only a resource that is referred to has one. */
  private readonly variables = new Map<Adoptee, string>();

  constructor(
    private readonly adoptees: readonly Adoptee[],
    private readonly place: JsonObject,
  ) {
    this.byId = new Map(adoptees.map((adoptee) => [`${adoptee.definition.type} ${adoptee.id}`, adoptee]));
    this.pulumiNameOf = pulumiNamesOf(adoptees);
    for (const adoptee of adoptees) this.declare(adoptee);
  }

  source(): string {
    const types = [...new Set(this.adoptees.map(({ definition }) => definition.type))].sort();
    const hasConfig = this.secrets.length > 0;
    const imports = [
      ...(hasConfig ? [`import * as pulumi from "@pulumi/pulumi";`] : []),
      `import { ${types.join(", ")} } from ${quoted(manifest.name)};`,
    ];
    const constants = [
      ...(hasConfig ? ["const config = new pulumi.Config();"] : []),
      ...Object.entries(this.place).map(([name, value = null]) => `const ${name} = ${print(value)};`),
    ];
    const resources = [...this.statements].map(([adoptee, statement]) => {
      const variable = this.variables.get(adoptee);
      return variable === undefined ? statement : `const ${variable} = ${statement}`;
    });
    return [HEADER, imports.join("\n"), constants.join("\n"), ...resources].join("\n\n");
  }

  private declare(adoptee: Adoptee): void {
    if (this.begun.has(adoptee)) return;
    this.begun.add(adoptee);
    const args: Fields = {
      ...mapValues(this.place, (_value, name) => new Code(name)),
      ...withReferences(adoptee, this.withSecrets(adoptee), (type, id) => this.variableFor(type, id)),
    };
    const parts = [this.pulumiNameOf(adoptee), args, { import: adoptee.id }];
    this.statements.set(adoptee, `new ${adoptee.definition.type}(${parts.map(print).join(", ")});`);
  }

  /** Of jobs that run each other in a circle, one keeps the other's id. */
  private variableFor(type: string, id: string): string | undefined {
    const other = this.byId.get(`${type} ${id}`);
    if (other) this.declare(other);
    if (!other || !this.statements.has(other)) return undefined;
    if (!this.variables.has(other)) this.variables.set(other, this.names.take(variableOf(other)));
    return this.variables.get(other);
  }

  private withSecrets(adoptee: Adoptee): Fields {
    return secretsOf(adoptee).reduce<Fields>((args, { path, name }) => {
      const key = this.names.take(identifierOf(variableOf(adoptee), name));
      this.secrets.push({ key, origin: `${formatPath(path)} of ${titleOf(adoptee.definition.type, adoptee)}` });
      return changedAt(args, path.map(String), () => new Code(`config.requireSecret(${quoted(key)})`)) as Fields;
    }, adoptee.args);
  }
}
