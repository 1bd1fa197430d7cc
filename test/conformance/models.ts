import _ from "lodash";
import { azureVocabulary } from "./azure-models.js";
import { python } from "./vendors.js";

/** Field names, each with the name of its model or its list of words, if it has one. */
export type Fields = Record<string, string | null>;

export interface Route {
  readonly method: string;
  /** `{name}` stands for one segment, and `{name*}` for any number. */
  readonly path: string;
  readonly body: Fields;
  readonly query?: Fields;
}

/** All that a client can say. */
export interface Vocabulary {
  readonly routes: readonly Route[];
  readonly models: Readonly<Record<string, Fields>>;
  readonly words: Readonly<Record<string, readonly string[]>>;
}

export interface Sent {
  readonly method: string;
  readonly path: string;
  readonly body?: unknown;
  readonly query?: object;
}

/** In a request that stands for many, this parts the words that a field may hold. */
export const OR = "|";

const objectsIn = (values: readonly unknown[]): object[] => _.flattenDeep(values).filter(_.isPlainObject) as object[];

/**
 * The models of the three clients. What is found is named `route`, `route field`, `Model.field` or `Words.WORD`.
 * `Words.*` says that none of a list's words is known.
 */
export class Models {
  private readonly routes: readonly (Route & { readonly pattern: RegExp })[];

  constructor(readonly vocabulary: Vocabulary) {
    // Two methods of a client may share a route. Where two routes match a path, the more literal one is meant.
    const shared = Object.values(_.groupBy(vocabulary.routes, patternOf));
    const routes = shared.map((same) => ({ ..._.defaultsDeep({}, ...same), pattern: patternOf(same[0]) }));
    this.routes = _.sortBy(routes, ({ path }) => -path.replace(/\{.+?\}/g, "").length);
  }

  static async load(): Promise<Models> {
    const [first, second] = [JSON.parse(await python(["models.py"])) as Vocabulary, azureVocabulary()];
    return new Models({ ..._.merge({}, first, second), routes: [...first.routes, ...second.routes] });
  }

  routeOf({ method, path }: Sent): Route | undefined {
    return this.routeAt(`${method} ${path}`);
  }

  private readonly routeAt = _.memoize((call: string) => this.routes.find(({ pattern }) => pattern.test(call)));

  /** The fields of a model. A list of words has none. */
  fieldsOf(name: string | null | undefined): Fields | undefined {
    return name ? this.vocabulary.models[name] : undefined;
  }

  /** What a request holds that no client could send: a field, or the route itself. */
  unknownIn(request: Sent): string[] {
    const { method, path, body, query = {} } = request;
    // Spot's and Azure's clients build these by hand, and have no model of them.
    if (/^\/(aws|subscriptions)\//.test(path) && body === undefined) return [];
    const route = this.routeOf(request);
    if (!route) return [`${method} ${path.replace(/\/\d+$/, "/{id}")}`];

    const nested = Object.entries(query).reduce((all, [key, value]) => _.set(all, key, value), {});
    return [
      ...this.outside(route.body, body, prefixOf(route)),
      ...(route.query ? this.outside(route.query, nested, `${prefixOf(route)}?`) : []),
    ];
  }

  /**
   * The fields and words that a client could put in the body of these requests' routes, and that none of them holds.
   * Each place is judged alone, so a field that a cluster has does not count for a job's cluster.
   */
  unusedBy(requests: readonly Sent[]): string[] {
    const routed = requests.flatMap((request) => {
      const route = this.routeOf(request);
      return route ? [{ route, body: request.body }] : [];
    });
    const byRoute = Object.values(_.groupBy(routed, ({ route }) => prefixOf(route)));
    return byRoute.flatMap((same) => this.unused(same[0].route.body, _.map(same, "body"), prefixOf(same[0].route)));
  }

  private outside(fields: Fields, value: unknown, prefix: string): string[] {
    return objectsIn([value])
      .flatMap((block) => Object.entries(block))
      .flatMap(([key, item]) => {
        if (item === undefined) return [];
        if (!Object.hasOwn(fields, key)) return [prefix + key];
        const inner = this.fieldsOf(fields[key]);
        if (inner) return this.outside(inner, item, `${fields[key]}.`);
        // Spot has no maps, so a block with no model would pass unchecked.
        return prefix.startsWith("spot.") ? this.outside({}, item, `${prefix}${key}.`) : [];
      });
  }

  private unused(fields: Fields, values: readonly unknown[], prefix: string): string[] {
    return Object.entries(fields).flatMap(([key, name]) => {
      const held = _.reject(_.map(objectsIn(values), key), _.isNil);
      if (held.length === 0) return [prefix + key];
      if (name === null) return [];
      const inner = this.fieldsOf(name);
      if (inner) return this.unused(inner, held, `${name}.`);

      const words = this.vocabulary.words[name];
      const said = _.flattenDeep(held).flatMap((text) => String(text).split(OR));
      const unsaid = _.difference(words, said);
      return unsaid.length === words.length ? [`${name}.*`] : unsaid.map((word) => `${name}.${word}`);
    });
  }
}

const prefixOf = ({ method, path }: Route): string =>
  `${method} ${path.replace(/^\/subscriptions\/.*Databricks/, "")} `;

function patternOf({ method, path }: Route): RegExp {
  return new RegExp(`^${method} ${path.replace(/\{\w+\*\}/g, ".+").replace(/\{.+?\}/g, "[^/]+")}$`);
}
