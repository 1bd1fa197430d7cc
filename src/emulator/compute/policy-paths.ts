import _ from "lodash";
import { isWire, type Wire } from "../kernel/wire";

const MAPS = ["spark_conf", "spark_env_vars", "custom_tags"];
const LOG_TYPE = "cluster_log_conf.type";

export const isMapPath = (path: string): boolean => MAPS.some((map) => path.startsWith(`${map}.`));

const logKind = (spec: Wire): string | undefined => _.keys(spec.cluster_log_conf)[0];

/** Where a policy's attribute lies in this specification. After a map's name, dots are part of the key. */
function segmentsOf(spec: Wire, path: string): string[] {
  const [head = "", ...rest] = path.split(".");
  if (isMapPath(path)) return [head, rest.join(".")];
  if (path === "cluster_log_conf.path") return [head, logKind(spec) ?? "dbfs", "destination"];
  if (path === "cluster_log_conf.region") return [head, "s3", "region"];
  return [head, ...rest];
}

/** How many segments lead to the init script or the log destination that the attribute is part of, if it is. */
function storageDepth([head]: string[]): number | undefined {
  return head === "init_scripts" ? 2 : head === "cluster_log_conf" ? 1 : undefined;
}

export function readAttribute(spec: Wire, path: string): unknown {
  return path === LOG_TYPE ? logKind(spec)?.toUpperCase() : _.get(spec, segmentsOf(spec, path));
}

/** Sets the attribute, unless its place is taken by another kind of storage. */
export function writeAttribute(spec: Wire, path: string, value: string | number | boolean): void {
  if (path === LOG_TYPE) {
    spec.cluster_log_conf = value === "NONE" ? undefined : { [String(value).toLowerCase()]: {} };
    return;
  }
  const segments = segmentsOf(spec, path);
  const depth = storageDepth(segments);
  if (depth !== undefined) {
    const place: unknown = _.get(spec, segments.slice(0, depth));
    if (isWire(place) && !_.has(spec, segments.slice(0, depth + 1))) return;
  }
  if (isMapPath(path)) _.setWith(spec, segments, String(value), Object);
  else _.set(spec, segments, value);
}

/** An init script or a log destination goes whole with its `destination`, and a script leaves a hole in the list. */
export function removeAttribute(spec: Wire, path: string): void {
  const segments = segmentsOf(spec, path);
  const goesWhole = path === LOG_TYPE || segments.at(-1) === "destination";
  _.unset(spec, segments.slice(0, goesWhole ? storageDepth(segments) : undefined));
}

/** The type of the log destination comes first, since it decides where the path goes. */
export const inWritingOrder = (paths: string[]): string[] => _.sortBy(paths, (path) => path !== LOG_TYPE);

export const isWildcard = (path: string): boolean => segmentsOf({}, path).includes("*");

/** The attributes that are present in the specification and that a path with `*` stands for. */
export function expandWildcard(spec: Wire, path: string): string[] {
  const segments = segmentsOf(spec, path);
  const star = segments.indexOf("*");
  return _.keys(_.get(spec, segments.slice(0, star)))
    .map((key) => segments.with(star, key).join("."))
    .filter((concrete) => readAttribute(spec, concrete) !== undefined);
}
