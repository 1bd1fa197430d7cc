import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { SignInError } from "../errors";
import { type Ini, readIni } from "../ini";
import type { Runtime } from "../runtime";
import { configSource, environmentSource, firstOf, profileSource, reading, type Source } from "./settings";

const NOT_A_PROFILE = "__settings__";

/** A path with a leading `~` made whole. */
export function expandHome({ env }: Runtime, file: string): string {
  return file.replace(/^~(?=[/\\])/, () => env.HOME || env.USERPROFILE || homedir());
}

/** The file of profiles. It is read when first needed, so that a fault in it troubles only those who use it. */
export class ProfileFile {
  readonly path: string;
  private content?: Ini;

  constructor(runtime: Runtime, sources: readonly Source[]) {
    this.path = expandHome(runtime, firstOf(sources, "configFile") ?? "~/.databrickscfg");
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  get names(): string[] {
    return [...this.sections.keys()].filter((name) => name !== NOT_A_PROFILE);
  }

  /** `namedBy` says who asked for it. */
  profile(name: string, namedBy = "its header"): Source {
    const section = this.names.includes(name) ? this.sections.get(name) : undefined;
    if (section?.size) return profileSource(name, this.path, section);
    const others = this.names.filter((other) => other !== name);
    const advice = this.exists
      ? "Add it there, or name none."
      : "That file does not exist: make it, or name no profile.";
    const found = others.length > 0 ? `It has: ${others.join(", ")}.` : advice;
    throw new SignInError(
      `The profile [${name}], named by ${namedBy}, is ${section ? "empty in" : "not in"} ${this.path}. ${found}`,
    );
  }

  /** The profile that holds when none is named. */
  defaultProfile(): Source | undefined {
    const chosen = this.sections.get(NOT_A_PROFILE)?.get("default_profile");
    if (chosen) return this.profile(chosen, "default_profile");
    const name = ["DEFAULT", "default"].find((each) => this.sections.get(each)?.size);
    return name === undefined ? undefined : this.profile(name);
  }

  /** Every profile but those whose host cannot be read, which are told to `onFault`. */
  all(onFault: (message: string) => void): Source[] {
    return this.names.flatMap((name) => {
      try {
        return this.sections.get(name)?.size ? [this.profile(name)] : [];
      } catch (error) {
        onFault((error as Error).message);
        return [];
      }
    });
  }

  private get sections(): Ini {
    return (this.content ??= reading("the file of profiles", () => readIni(this.path)) ?? new Map());
  }
}

/** The sources that someone set on purpose, in their order. A named profile comes right after what names it. */
export function namedSources(runtime: Runtime, connection?: Source): { sources: Source[]; file: ProfileFile } {
  const sources = [...(connection ? [connection] : []), configSource(runtime), environmentSource(runtime)];
  const file = new ProfileFile(runtime, sources);
  const namer = sources.find(({ values }) => values.profile);
  if (namer?.values.profile) {
    sources.splice(sources.indexOf(namer) + 1, 0, file.profile(namer.values.profile, namer.spell("profile")));
  }
  return { sources, file };
}
