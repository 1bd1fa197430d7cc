// What an export knows of a type, beyond what its handler and its definition say. Most types need a few lines of it:
// `survey.ts` lists their objects with the handler's `listing`, reads each, and declares what `Handler.chosen` leaves.
import type { Runtime } from "../../api/runtime";
import type { JsonObject } from "../../diff";
import type { Listed, Live, Step } from "../../providers/handler";
import type { Definition } from "../../resources/core";
import type { Unmodelled } from "./declaration";

/** An object that a survey has found, or the entries of one, such as its grants. */
export interface Candidate<Raw = unknown> extends Listed<Raw> {
  /** What its names in the program are made from. Default: `name`. */
  readonly label?: string;
  /** The arguments that a read needs in order to find it, such as its parent. They are declared too. */
  readonly given?: JsonObject;
}

/** An object, with arguments whose adoption of it writes nothing. */
export interface Adoptee extends Pick<Candidate, "id" | "name" | "label"> {
  readonly definition: Pick<Definition<unknown>, "type" | "schema" | "secrets" | "references">;
  readonly args: JsonObject;
  /** It takes its entries over by declaring them, and so has no `import` option. */
  readonly isShare?: boolean;
  /** For an object that the program only refers to: the function that finds it by `args`. */
  readonly lookup?: string;
}

/** An object that the export covers, whose grants and the like it therefore covers too. */
export interface Covered extends Candidate {
  readonly type: string;
  /** The program declares it. Otherwise it is the service's or the account's. */
  readonly isDeclared: boolean;
}

/** What a survey may ask of the export that it is part of. */
export interface Search {
  readonly runtime: Runtime;
  /** The arguments that say where the objects are. */
  readonly place: JsonObject;
  /** The objects of a type, under a parent if its listing takes one. None, with a note, if the caller may not list them. */
  list(type: string, parent?: JsonObject): Promise<Candidate[]>;
  /** The result of a call, or `undefined`, with a note, if the caller may not make it. */
  ifAllowed<T>(what: string, call: () => Promise<T>): Promise<T | undefined>;
  /** What the earlier surveys of these types have covered. */
  covered(...types: string[]): Covered[];
  /** The same, with the objects whose contents may be exported without them, as under `--match`. */
  containers(type: string): Candidate[];
  /** Whether `--match` and `--exclude` let in an object of this type and name. */
  admits(type: string, name: string): boolean;
  note(text: string): void;
}

/** Says something of an object. It reads on from the object's name, as in "is paused." */
export type Remark = (predicate: string) => void;

/** `Api` and `Raw` are those of the handler. Every reason reads on from the object's name. */
export interface ExportedType<Api = unknown, Raw = unknown> {
  /** Its name in the registry. */
  readonly type: string;
  /** Its resource owns some entries of another object, and is exported whenever that is. */
  readonly isShare?: true;
  /** Default: all that its listing gives. */
  candidates?(search: Search): Candidate<Raw>[] | Promise<Candidate<Raw>[]>;
  /** Why a program should adopt neither the object nor anything in it. */
  objection?(candidate: Candidate<Raw>, search: Search): string | undefined | Promise<string | undefined>;
  /** Why the object is not a program's to manage, though what people put in it or granted on it is. */
  reasonToLeave?(candidate: Candidate<Raw>, search: Search): string | undefined | Promise<string | undefined>;
  /** How a program finds an object that is left so. Without it, the program holds the id. */
  lookup?(candidate: Candidate<Raw>): Required<Pick<Adoptee, "lookup" | "args">> | undefined;
  /** In place of the handler's, where that needs a declaration or takes more calls. */
  read?(step: Step<JsonObject, Api>, candidate: Candidate<Raw>, search: Search): Promise<Live<Raw> | undefined>;
  /** An objection that only a read shows. */
  objectionToLive?(live: Live<Raw>): string | undefined;
  /** In place of the handler's. That one may drop whatever the service could have picked, and a program must not. */
  chosen?(live: Live<Raw>, api: Api, remark: Remark): JsonObject | Promise<JsonObject>;
  /** The chosen value less what only a program should not hold, or `undefined` if that leaves nothing to declare. */
  trim?(chosen: JsonObject, live: Live<Raw>, candidate: Candidate<Raw>, remark: Remark): JsonObject | undefined;
  /** The service's defaults that no rule's `absent` gives, by path. A field that has its default is left out. */
  readonly defaults?: JsonObject;
  /** Rewrites the arguments as a person would write them. */
  tidy?(args: JsonObject): JsonObject;
  /** Default: `derived`. */
  readonly unmodelled?: Unmodelled;
}

/** The surveys treat every type alike, and only hand a type's own values back to it. */
export function exported<Api = unknown, Raw = unknown>(type: ExportedType<Api, Raw>): ExportedType {
  return type;
}

export const BUILT_IN = "is built in.";
