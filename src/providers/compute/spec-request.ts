import { cloneDeep, get, isEqual, set } from "lodash";
import {
  compact,
  formatPath,
  isObject,
  type Json,
  type JsonObject,
  member,
  type Path,
  stableText,
  type Value,
} from "../../diff";
import { accessMode } from "../../resources/compute/cluster-spec-rules";
import { initScriptKey } from "../../resources/compute/locations";
import { Refusal } from "../lifecycle/failure";
import { isFixedAt } from "./policy-paths";
import { defaultedPaths, isNeededByPolicy } from "./spec-defaults";
import type { SpecSides } from "./spec-sides";

const CLOUDS = ["awsAttributes", "azureAttributes", "gcpAttributes"];
const NOT_FROM_POOL = ["instanceProfileArn", "googleServiceAccount"];
const NODE_TYPES = [["nodeTypeId"], ["driverNodeTypeId"]];
const POOLS = [["instancePoolId"], ["driverInstancePoolId"]];
const LEADERS = new Map([
  ["driverNodeTypeId", "nodeTypeId"],
  ["driverInstancePoolId", "instancePoolId"],
]);
const LISTS = ["initScripts", "sshPublicKeys"];
const SINGLE_NODE = [
  ["sparkConf", "spark.databricks.cluster.profile"],
  ["sparkConf", "spark.master"],
  ["customTags", "ResourceClass"],
  ["numWorkers"],
];

/** The cluster specification to write. Throws if it would erase a value that reads hide. */
export function specToSend(sides: SpecSides): JsonObject {
  const spec = specLessDerived(sides);
  for (const field of LISTS) keepPositions(spec, field, sides);
  refuseToErase(spec, sides);
  return spec;
}

/**
 * A read cannot be sent back as it is: what the service derived would be refused, or
 * would outlive what it was derived from. So each such value goes, unless it is declared.
 */
export function specLessDerived(sides: SpecSides): JsonObject {
  const { declared, fixed } = sides;
  // A pool that the policy supplies rules out a node type as surely as a declared one.
  const pool = fixed.find(({ path }) => path[0] === "instancePoolId")?.value;
  const target = { ...sides.target, instancePoolId: sides.target.instancePoolId ?? pool };
  const spec = cloneDeep(sides.target);
  const derived = [
    ...sides.decided,
    ...defaultedPaths(sides),
    ...fromPool({ ...sides, target }),
    ...followers(sides),
    ...rivals(sides),
  ];
  for (const path of derived) if (!isDeclared(sides, path)) drop(spec, sides.live, path);

  // What a declared node type says is true of the pool as well, or the pool would have given way.
  if (spec.instancePoolId !== undefined) NODE_TYPES.forEach((path) => drop(spec, {}, path));
  if (spec.isSingleNode === true || spec.useMlRuntime === true) spec.kind ??= "CLASSIC_PREVIEW";
  if (spec.isSingleNode === true) Object.assign(spec, { numWorkers: 0, autoscale: undefined });
  return withoutEmptyBlocks(compact(spec), declared);
}

/** A policy fixes a list's entries by position. It fills in the end of a list, but those before another must be sent. */
function keepPositions(spec: JsonObject, field: string, { fixed }: SpecSides): void {
  const list = spec[field];
  if (!Array.isArray(list)) return;
  const imposed: Json[] = [];
  for (const { path, value } of fixed) if (path[0] === field) set(imposed, path.slice(1), value);
  imposed.forEach((entry, position) => {
    const isListed = list.some((other) => entryKey(field, other) === entryKey(field, entry));
    // A rule for a part of a script, such as its region, does not make a script.
    const isWhole = !isObject(entry) || Object.values(entry).some((place) => member(place, "destination"));
    if (isWhole && !isListed && position < list.length) list.splice(position, 0, entry);
  });
}

/** Whether the service would only put back this live value, if an edit left it out. */
export function comesBack(sides: SpecSides, path: Path, value: Value): boolean {
  const { target, live } = sides;
  const isOfSingleNode =
    live.isSingleNode === true && target.isSingleNode === true && SINGLE_NODE.some((added) => isEqual(added, path));
  const leader = LEADERS.get(formatPath(path));
  // Under a policy, a driver may get a value of its own.
  const follows = leader !== undefined && target[leader] === value && target.policyId === undefined;
  return isOfSingleNode || follows || isFixedAt(sides, path, value);
}

function fromPool({ target, live, asked }: SpecSides): Path[] {
  if ((target.instancePoolId ?? live.instancePoolId) === undefined) return [];
  const attributes = CLOUDS.flatMap((cloud) =>
    keysOf(target[cloud]).flatMap((key) => (NOT_FROM_POOL.includes(key) ? [] : [[cloud, key]])),
  );
  // What the last edit sent beside a pool is someone's choice, and the service took it. No pool has a place for logs.
  const isChosen = (path: Path): boolean =>
    path[1] === "logAnalyticsInfo"
      ? live.instancePoolId !== undefined
      : target.instancePoolId === live.instancePoolId && get(asked, path) !== undefined;
  return [...NODE_TYPES, ...[["enableElasticDisk"], ...attributes].filter((path) => !isChosen(path))];
}

/** Values that the service copies from another field, and that must follow it. */
function followers(sides: SpecSides): Path[] {
  const { target, live } = sides;
  const copies = [...LEADERS].filter(([field, leader]) => live[field] === live[leader]).map(([field]) => [field]);
  const modeOf = ({ dataSecurityMode: mode }: JsonObject): Value =>
    typeof mode === "string" ? accessMode(mode) : mode;
  const staysDedicated =
    modeOf(target) === modeOf(live) || (modeOf(target) === "DATA_SECURITY_MODE_AUTO" && modeOf(live) === "SINGLE_USER");
  return [
    // Where a policy makes people choose the driver's machine, one like the workers' is a choice as well.
    ...copies.filter((path) => !isNeededByPolicy(sides, path)),
    ...(target.instancePoolId === undefined ? [["driverInstancePoolId"]] : []),
    ...(live.isSingleNode === true ? SINGLE_NODE : []),
    ...(staysDedicated ? [] : [["singleUserName"]]),
  ];
}

/** Of fields that exclude each other, the declared one wins over the one that someone else set. */
function rivals({ target, live, declared }: SpecSides): Path[] {
  const leavesPool = NODE_TYPES.some(([field = ""]) => declared[field] !== undefined && target[field] !== live[field]);
  const logs = keysOf(target.clusterLogConf);
  return [
    ...(target.numWorkers !== undefined && target.autoscale !== undefined ? [["numWorkers"], ["autoscale"]] : []),
    ...(logs.length > 1 ? logs.map((kind) => ["clusterLogConf", kind]) : []),
    ...(leavesPool ? POOLS : []),
  ];
}

function isDeclared({ declared, live }: SpecSides, path: Path): boolean {
  const [field = ""] = path;
  const list = declared[field];
  if (!Array.isArray(list) || path.length !== 2) return get(declared, path) !== undefined;
  return list.some((entry) => entryKey(field, entry) === entryKey(field, get(live, path) as Value));
}

function drop(spec: JsonObject, live: JsonObject, path: Path): void {
  const [field = ""] = path;
  const list = spec[field];
  if (Array.isArray(list) && path.length === 2) {
    spec[field] = list.filter((entry) => entryKey(field, entry) !== entryKey(field, get(live, path) as Value));
    return;
  }
  const parent = path.slice(0, -1).reduce<Value>(member, spec);
  if (isObject(parent)) Reflect.deleteProperty(parent, path.at(-1) ?? "");
}

function entryKey(field: string, entry: Value): string {
  return field === "initScripts" ? initScriptKey(entry ?? null) : stableText(entry);
}

const HIDDEN: readonly [block: Path, secret: string][] = [
  [["dockerImage", "basicAuth"], "password"],
  [["azureAttributes", "logAnalyticsInfo"], "logAnalyticsPrimaryKey"],
];

function refuseToErase(spec: JsonObject, { declared, owner }: SpecSides): void {
  for (const [path, secret] of HIDDEN) {
    const block = get(spec, path) as Value;
    const mine = get(declared, path) as Value;
    const isDeclaredWithout = mine !== undefined && member(mine, secret) === undefined;
    if (keysOf(block).length > 0 && member(block, secret) === undefined && !isDeclaredWithout) {
      const name = path.join(".");
      throw new Refusal(
        `was not edited, as that would erase ${name}.${secret}${owner ? ` of ${owner}` : ""}, which someone else set and reads hide. Declare ${name}${mine === undefined ? "" : " as it is now, and take it out of ignoreChanges"}.`,
      );
    }
  }
}

function withoutEmptyBlocks(spec: JsonObject, declared: JsonObject): JsonObject {
  const isEmpty = (value: Json | undefined): boolean =>
    typeof value === "object" && Object.keys(value ?? {}).length === 0;
  return Object.fromEntries(
    Object.entries(spec).filter(([key, value]) => !isEmpty(value) || member(declared, key) !== undefined),
  );
}

function keysOf(value: Value): string[] {
  return isObject(value) ? Object.keys(value) : [];
}
