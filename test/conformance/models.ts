import _ from "lodash";
import { azure, python } from "./vendors.js";

/** Field names, each with the name of its model if it has one. */
type Fields = Record<string, string | null>;

interface Route {
  readonly method: string;
  readonly path: string;
  readonly body: Fields;
  readonly query?: Fields;
}

export interface Sent {
  readonly method: string;
  readonly path: string;
  readonly body?: unknown;
  readonly query?: object;
}

/** The models of the three clients. */
export class Models {
  private constructor(
    private readonly routes: readonly Route[],
    private readonly models: Readonly<Record<string, Fields>>,
  ) {}

  static async load(): Promise<Models> {
    const { routes, models } = JSON.parse(await python(["models.py"]));
    return new Models(routes, models);
  }

  /** What a request holds that no client could send: a field, as `Model.field` or `route field`, or the route itself. */
  unknownIn({ method, path, body, query = {} }: Sent): string[] {
    if (path.startsWith("/subscriptions/")) return body ? unknownToAzure(method, path, body) : [];
    const routes = this.routes.filter((route) => route.method === method && patternOf(route).test(path));
    // Spot's client builds these by hand, and has no model of them.
    if (path.startsWith("/aws/") && body === undefined) return [];
    const [first] = routes;
    if (!first) return [`${method} ${path}`];

    const name = `${method} ${first.path} `;
    const merged = (part: "body" | "query"): Fields => Object.assign({}, ..._.map(routes, part));
    const nested = Object.entries(query).reduce((all, [key, value]) => _.set(all, key, value), {});
    return [
      ...this.outside(merged("body"), body, name),
      ...(first.query ? this.outside(merged("query"), nested, `${name}?`) : []),
    ];
  }

  private outside(fields: Fields, value: unknown, prefix: string): string[] {
    if (Array.isArray(value)) return value.flatMap((entry) => this.outside(fields, entry, prefix));
    return Object.entries(_.isPlainObject(value) ? (value as object) : {}).flatMap(([key, item]) => {
      const model = fields[key];
      if (model === undefined) return [prefix + key];
      if (model !== null) return this.outside(this.models[model] ?? {}, item, `${model}.`);
      // Spot has no maps, so a block with no model would pass unchecked.
      return prefix.startsWith("spot.") ? this.outside({}, item, `${prefix}${key}.`) : [];
    });
  }
}

/** The type of an object that has grants may hold a slash. */
function patternOf({ path }: Route): RegExp {
  return new RegExp(`^${path.replace("{request_object_type}", ".+").replace(/\{.+?\}/g, "[^/]+")}$`);
}

/** This client's models are code, so a field is known if it survives being read and written by them. */
function unknownToAzure(method: string, path: string, body: object): string[] {
  const models = azure("models/models.js");
  const kind = /\/accessConnectors\//i.test(path) ? "accessConnector" : "workspace";
  const read = models[`${kind}Deserializer`]({ properties: {}, ...body });
  const written = models[`${kind}${method === "PATCH" ? "Update" : ""}Serializer`](read);
  return lost(body, written, `azure.${kind}`);
}

function lost(sent: unknown, kept: unknown, path: string): string[] {
  if (sent === undefined) return [];
  if (kept === undefined) return [path];
  if (!_.isObject(sent)) return [];
  return Object.entries(sent).flatMap(([key, item]) => lost(item, _.get(kept, [key]), `${path}.${key}`));
}
