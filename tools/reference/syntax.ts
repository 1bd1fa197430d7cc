// What the source's text says of a symbol, and its type does not.
import ts from "typescript";

/** Methods of a schema that leave its fields as they are. */
const SAME_FIELDS = /^(optional|nullable|nullish|readonly|min|max|refine|superRefine|check)$/;

/** The name of the schema that a field is declared with: `librarySpec` for `z.array(librarySpec).optional()`. */
export function schemaNameOf(property: ts.Symbol): string | undefined {
  const written = property.declarations?.[0];
  if (written && ts.isShorthandPropertyAssignment(written)) return written.name.text;
  return written && ts.isPropertyAssignment(written) ? nameIn(written.initializer) : undefined;
}

function nameIn(schema: ts.Expression): string | undefined {
  if (ts.isIdentifier(schema)) return schema.text;
  if (ts.isParenthesizedExpression(schema) || ts.isAsExpression(schema)) return nameIn(schema.expression);
  if (!ts.isCallExpression(schema) || !ts.isPropertyAccessExpression(schema.expression)) return undefined;
  const { expression: receiver, name } = schema.expression;
  if (SAME_FIELDS.test(name.text)) return nameIn(receiver);
  const entry = /^(array|record)$/.test(name.text) ? schema.arguments.at(-1) : undefined;
  return entry && nameIn(entry);
}

/** The parameters and the result of a function or a method, as they are written: `(path: string): Output<string>`. */
export function signatureOf({ valueDeclaration: written }: ts.Symbol): string | undefined {
  if (!written || !(ts.isFunctionDeclaration(written) || ts.isMethodDeclaration(written))) return undefined;
  const parameters = written.parameters.map((parameter) => parameter.getText()).join(", ");
  return `(${parameters}): ${written.type?.getText() ?? "void"}`.replace(/\s+/g, " ");
}
