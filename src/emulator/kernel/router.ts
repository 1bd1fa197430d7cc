import _ from "lodash";
import { invalidParameter } from "./reply";
import type { Request } from "./request";

export interface RoutedRequest extends Request {
  /** The decoded values of the pattern's `:name` and `*name` parts. */
  params: Record<string, string>;
}

/** Returns a `Reply`, an object to send as JSON, or `undefined` for `{}`. Throws a `Refusal` to refuse. */
export type Handler<Call> = (call: Call) => unknown;

export interface RouteOptions {
  /** Whether the log counts the call as a write. By default all but `GET` and `HEAD` do. */
  write?: boolean;
  /** Match the path in any case, as ARM does. */
  ignoreCase?: boolean;
}

export interface Route extends RouteOptions {
  /** A method and a path, in which `:name` stands for one segment and `*name` for the rest. */
  pattern: string;
  inWorkspace: boolean;
  handle: Handler<RoutedRequest>;
}

function compile({ pattern, ignoreCase }: Route): RegExp {
  const segments = pattern.split("/").map((segment) => {
    if (segment.startsWith(":")) return `(?<${segment.slice(1)}>[^/]+)`;
    return segment.startsWith("*") ? `(?<${segment.slice(1)}>.+)` : _.escapeRegExp(segment);
  });
  return new RegExp(`^${segments.join("/")}$`, ignoreCase ? "i" : "");
}

/** Each reset adds the same routes again. */
const compiled = _.memoize(compile, ({ pattern, ignoreCase = false }) => `${pattern} ${String(ignoreCase)}`);

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw invalidParameter(`Malformed path segment: ${segment}`);
  }
}

export interface Match {
  route: Route;
  run: () => unknown;
}

/** Of several routes that match, the first added wins. */
export class Router {
  readonly #routes: { route: Route; expression: RegExp }[] = [];

  add(route: Route): void {
    this.#routes.push({ route, expression: compiled(route) });
  }

  match(request: Request): Match | undefined {
    const call = `${request.method} ${request.path}`;
    for (const { route, expression } of this.#routes) {
      const found = expression.exec(call);
      if (found) return { route, run: () => route.handle({ ...request, params: _.mapValues(found.groups, decode) }) };
    }
    return undefined;
  }
}
