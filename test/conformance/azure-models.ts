// Azure's client has no table of its models. Its serializers show which fields it sends, and how they are spelt on the
// wire. Its declarations give each field's type, and a type that takes words has an enum whose name begins with `Known`.
import { readFileSync } from "node:fs";
import ts from "typescript";
import type { Fields, Vocabulary } from "./models.js";
import { azure, azureFile } from "./vendors.js";

const PROVIDER = "/subscriptions/{subscriptionId}/resourceGroups/{resourceGroupName}/providers/Microsoft.Databricks";

function statementsOf(file: string): readonly ts.Statement[] {
  return ts.createSourceFile(file, readFileSync(azureFile(file), "utf8"), ts.ScriptTarget.Latest, true).statements;
}

export function azureVocabulary(): Vocabulary {
  const declarations = statementsOf("models/models.d.ts");
  const code = statementsOf("models/models.js").filter(ts.isFunctionDeclaration);
  const exported = azure("models/models.js");
  const models: Record<string, Fields> = {};
  const words: Record<string, string[]> = {};

  function typeOf(owner: string | undefined, field: string | undefined): string | undefined {
    const declared = declarations.filter(ts.isInterfaceDeclaration).find(({ name }) => name.text === owner);
    const member = declared?.members.filter(ts.isPropertySignature).find(({ name }) => name.getText() === field);
    const parent = declared?.heritageClauses?.[0]?.types[0]?.getText();
    return member?.type?.getText().replace("[]", "") ?? (parent && typeOf(parent, field));
  }

  function wordListOf(type: string | undefined): string | null {
    if (!exported[`Known${type}`]) return null;
    words[`azure.${type}`] = Object.values(exported[`Known${type}`]);
    return `azure.${type}`;
  }

  function modelOf(stem: string): string {
    const isSerializer = ({ name }: ts.FunctionDeclaration) => name?.text === `${stem}Serializer`;
    const owner = declarations.filter(ts.isFunctionDeclaration).find(isSerializer)?.parameters[0]?.type?.getText();
    const sent = code.find(isSerializer)?.body?.statements.find(ts.isReturnStatement)?.expression;
    if (!owner || !sent || !ts.isObjectLiteralExpression(sent)) throw new Error(`Cannot read ${stem}Serializer.`);

    const fields = sent.properties.filter(ts.isPropertyAssignment).map(({ name, initializer }) => {
      const inner = /(\w+?)(?:Array)?Serializer\(/.exec(initializer.getText())?.[1];
      const field = /item\["(\w+)"\]/.exec(initializer.getText())?.[1];
      const isMap = typeOf(owner, field)?.startsWith("Record<");
      return [name.getText(), inner && !isMap ? modelOf(inner) : wordListOf(typeOf(owner, field))];
    });
    const name = `azure.${stem.replace(/^_/, "")}`;
    models[name] = Object.fromEntries(fields);
    return name;
  }

  const routes = ["workspace", "accessConnector"].flatMap((kind) => [
    { method: "PUT", path: `${PROVIDER}/${kind}s/{name}`, body: models[modelOf(kind)] },
    { method: "PATCH", path: `${PROVIDER}/${kind}s/{name}`, body: models[modelOf(`${kind}Update`)] },
  ]);
  return { routes, models, words };
}
