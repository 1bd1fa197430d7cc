import { omit } from "lodash";
import { SignInError } from "../errors";
import type { Runtime } from "../runtime";
import type { Target } from "./address";
import { cloudOfType } from "./clouds";
import type { Method, Pass } from "./method";
import { METHODS, TOOLS } from "./methods";
import { namedSources, type ProfileFile } from "./profiles";
import { type Home, isHomeOf, isPersonalToken, sharesAccount, withinReach } from "./reach";
import { connectionSource, ENVIRONMENT, firstOf, type Setting, type Settings, type Source } from "./settings";

export interface Candidate {
  /** The method's `auth_type`. */
  readonly type: string;
  /** The setting that asked for it, such as `DATABRICKS_TOKEN`. A tool that was tried unasked has none. */
  readonly from?: string;
  readonly pass: Pass;
}

export interface Search {
  /** The one method that a source asks for; else the tools to try. */
  readonly candidates: readonly Candidate[];
  /** What was looked at before, and why each was no good. */
  readonly passedOver: readonly string[];
  /** Where the source that asked for the method stands. Absent if none did. */
  readonly askedFrom?: "beforeEnvironment" | "environment" | "afterEnvironment";
  /** What that method signs in with. */
  readonly settings?: Settings;
  /** The setting that names an identity, for which the config of an Azure provider must not stand in. */
  readonly namedBy?: string;
  /** The file of profiles may hold the identity that is meant, so no other is to be guessed at. */
  readonly isFileFaulty?: boolean;
}

type Adjust = (sources: Source[]) => Source[];

interface Place {
  readonly source: Source;
  /** The source with the credentials that must not go to the target still in it. */
  readonly whole: Source;
  readonly reasons: readonly string[];
}

/** Goes through the sources in their order for a way to sign in. `adjust` may change those that someone set on purpose. */
export function search(runtime: Runtime, target: Target, adjust: Adjust): Search {
  const connection = connectionSource(target.auth);
  const { token, authType = "pat" } = connection.values;
  const takesToken = target.kind === "workspace" || (target.kind === "account" && !isPersonalToken(token));
  if (token && authType === "pat" && takesToken) {
    const candidates = [{ type: "pat", from: connection.spell("token"), pass: { bearer: token } }];
    return { candidates, passedOver: [], askedFrom: "beforeEnvironment" };
  }

  const { places, notes, isFileFaulty } = placesFor(runtime, target, connection, adjust);
  const sources = places.map(({ source }) => source);
  const namedBy = namerAmong(places, target);
  const passedOver: string[] = [];
  const attempt = (method: Method, source: Source, from?: string): Candidate[] => {
    const pass = method.prepare({ runtime, target, source, sources, settings: filled(source, sources) });
    if (!("lacks" in pass)) return [{ type: method.type, from, pass }];
    const isWorthReporting = !pass.isIrrelevant && !passedOver.some((reason) => reason.endsWith(pass.lacks));
    if (isWorthReporting || (from && source.values.authType))
      passedOver.push(`${describe({ ...method, from })}: ${pass.lacks}`);
    return [];
  };
  const tools = (source: Source): Candidate[] => TOOLS.flatMap((tool) => attempt(tool, source));

  for (const { source, reasons } of places) {
    const asked = methodsAskedBy(source).filter(({ method }) => !isMeantForOthers(method, source, sources, target));
    passedOver.push(...reasons);
    for (const { method, from } of asked) {
      const candidates = attempt(method, source, from);
      if (candidates.length === 0) continue;
      return { candidates, passedOver, askedFrom: positionOf(source, sources), settings: filled(source, sources) };
    }
    const isSilent = asked.length + reasons.length === 0;
    if (isSilent) passedOver.push(`${source.name} has no credentials${target.kind === "arm" ? " for Azure" : ""}`);
    // Whoever names an identity gets that one or an error, and never another.
    if (source.values.authType || (source === sources[0] && asked.length > 0))
      return { candidates: [], passedOver, namedBy };
    if (source.profile && source.profile.name === connection.values.profile) {
      return { candidates: isSilent ? tools(source) : [], passedOver, namedBy };
    }
  }
  const candidates = isFileFaulty ? [] : tools(sources.find(({ profile }) => profile) ?? connection);
  return { candidates, passedOver: [...passedOver, ...notes], namedBy, isFileFaulty };
}

/**
 * For Databricks, any client or profile counts, even one that was set for another host. For Resource Manager only a
 * profile's Azure method does, as the rest would lead to `az login`, which the Azure providers' config comes before.
 */
function namerAmong(places: readonly Place[], { kind }: Target): string | undefined {
  return places.flatMap(({ source, whole }) => {
    const { values, profile, spell } = kind === "arm" ? source : whole;
    const naming: Setting[] = kind === "arm" ? [] : ["clientId", "azureClientId", "profile"];
    if (profile) naming.push("authType");
    return naming.filter((setting) => values[setting]).map(spell);
  })[0];
}

function positionOf(source: Source, sources: readonly Source[]): Search["askedFrom"] {
  const offset = sources.indexOf(source) - sources.findIndex(({ name }) => name === ENVIRONMENT);
  return offset < 0 ? "beforeEnvironment" : offset > 0 ? "afterEnvironment" : "environment";
}

/** Names a method, and the setting that asked for it. */
export function describe({ type, from }: Pick<Candidate, "type" | "from">): string {
  return from ? `${type}, from ${from}` : type;
}

function placesFor(
  runtime: Runtime,
  target: Target,
  connection: Source,
  adjust: Adjust,
): { places: Place[]; notes: string[]; isFileFaulty: boolean } {
  const { sources: named, file } = namedSources(runtime, connection);
  const sources = adjust(named);
  // A token with no host beside it was set for the host that the other sources give.
  const shared: Home = { ...sources.find(({ values }) => values.host)?.values };
  const places = sources.map((source) => {
    const home = source === connection ? {} : source.values.host ? source.values : { ...shared, ...source.values };
    return { ...withinReach(source, home, target), whole: source };
  });
  const notes: string[] = [];
  try {
    const profile = connection.values.profile ? undefined : profileFor(target, file, notes);
    const isNew = profile && !sources.some(({ name }) => name === profile.name);
    return {
      places: isNew ? [...places, { ...withinReach(profile, profile.values, target), whole: profile }] : places,
      notes,
      isFileFaulty: false,
    };
  } catch (error) {
    if (!(error instanceof SignInError)) throw error;
    return { places, notes: [error.message], isFileFaulty: true };
  }
}

/** The profile that fits a target best, though nobody named it. */
function profileFor(target: Target, file: ProfileFile, notes: string[]): Source | undefined {
  const all = file.all((fault) => notes.push(fault));
  const preferred = file.defaultProfile()?.name;
  const fits: ((profile: Source) => boolean)[] = [
    ({ values }) => target.kind !== "arm" && isHomeOf(values, target),
    ({ values }) => target.kind !== "arm" && !values.token && sharesAccount(values, target),
    ({ values, name }) => name === preferred && (!values.host || target.kind === "arm") && !values.token,
  ];
  for (const fit of fits) {
    const found = all.filter(
      (profile) =>
        fit(profile) &&
        (!target.auth?.clientId ||
          [profile.values.clientId, profile.values.azureClientId].includes(target.auth.clientId)),
    );
    const best = found.find(({ name }) => name === preferred) ?? (found.length === 1 ? found[0] : undefined);
    if (best) return best;
    if (found.length > 1) {
      const names = found.map(({ profile }) => profile?.name).join(", ");
      throw new SignInError(
        `Several profiles of ${file.path} fit: ${names}. Name one in DATABRICKS_CONFIG_PROFILE or auth.profile`,
      );
    }
  }
  notes.push(`${file.path} has no profile for this host`);
  return undefined;
}

function methodsAskedBy({ values, spell }: Source): { method: Method; from: string }[] {
  if (!values.authType) {
    return METHODS.flatMap((method) => {
      const setting = method.askedBy.find((each) => values[each]);
      return setting ? [{ method, from: spell(setting) }] : [];
    });
  }
  const known = [...new Set([...METHODS, ...TOOLS])];
  const method = known.find(({ type }) => type === values.authType?.toLowerCase());
  if (method) return [{ method, from: spell("authType") }];
  throw new SignInError(
    `Cannot use ${spell("authType")}. It must be one of: ${known.map(({ type }) => type).join(", ")}.`,
  );
}

/** Whether a source only seems to ask for a method. */
function isMeantForOthers({ type }: Method, source: Source, sources: readonly Source[], target: Target): boolean {
  const { authType, clientId, profile } = source.values;
  if (authType) return false;
  const [connection, ...others] = sources;
  if (source === connection) {
    // `auth.clientId` names a client of either kind. The other sources show which.
    const isKnownAs = (setting: Setting): boolean => others.some(({ values }) => values[setting] === clientId);
    return !cloudOfType(type) && isKnownAs("azureClientId") && !isKnownAs("clientId");
  }
  // A cloud's variables are often set for other providers, so they give way to a named profile with credentials.
  const named = others.find((other) => profile && other.profile?.name === profile);
  const givesWay = named !== undefined && named !== source && methodsAskedBy(named).length > 0;
  return givesWay && target.kind !== "arm" && cloudOfType(type) !== undefined;
}

/** A source's values, with gaps filled from the others. One client's id never gets another's secret. */
function filled(source: Source, all: readonly Source[]): Settings {
  const ordered = [...all.slice(0, 1), source, ...all];
  const clientId = firstOf(ordered, "clientId");
  const azureClientId = firstOf(ordered, "azureClientId");
  return ordered.reduceRight<Settings>((settings, { values }) => {
    const foreign = [
      ...((values.clientId ?? clientId) === clientId ? [] : ["clientSecret"]),
      ...((values.azureClientId ?? azureClientId) === azureClientId
        ? []
        : ["azureClientSecret", "azureOidcToken", "azureOidcTokenFile"]),
    ];
    return { ...settings, ...omit(values, foreign) };
  }, {});
}
