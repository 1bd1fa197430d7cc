import { invalidParameter, invalidState, type Refusal, refusal } from "../../kernel/reply";
import { perWorkspace, type Workspace } from "../../kernel/workspace";
import type { Identity } from "../scim/identities";
import { type Roster, rosterOf } from "../scim/roster";
import { personalTokensOf } from "../tokens/personal-tokens";
import { findSecurable, type Securable } from "./objects";
import { durations, switches } from "./settings";
import { type ObjectType, TYPES } from "./types";

export type Levels = ReadonlyMap<Identity, string>;

export interface Inherited {
  readonly identity: Identity;
  readonly level: string;
  readonly from: string;
}

const MANAGE = "CAN_MANAGE";
const OWNER = "IS_OWNER";

/** The grants on one object. */
export class AccessControlList {
  /** This many of the next writes report success, but change nothing. */
  writesToLose = 0;
  readonly objectType: ObjectType;
  readonly #roster: Roster;
  readonly #versions: { readonly levels: Levels; readonly showsAt: number }[];

  constructor(
    private readonly acls: AccessControlLists,
    readonly type: string,
    readonly id: string,
    private readonly object: Securable,
  ) {
    this.objectType = objectTypeOf(type);
    this.#roster = rosterOf(acls.workspace);
    const creator = object.creator === undefined ? undefined : this.#roster.find(object.creator);
    const levels = new Map(creator && [[creator, this.objectType.levels.at(-1) ?? MANAGE]]);
    if (object.hasAdminsGrant) levels.set(this.#roster.admins, MANAGE);
    this.#versions = [{ levels, showsAt: -Infinity }];
  }

  /** The direct grants as they are, or as a read at some time shows them. Those of a principal that has left are gone. */
  direct(at = Infinity): Levels {
    const levels = this.#versions.findLast(({ showsAt }) => showsAt <= at)?.levels ?? [];
    return new Map([...levels].filter(([{ id }]) => this.#roster.get(id)));
  }

  inherited(): Inherited[] {
    const { ancestorIds, hasAdminsGrant } = this.object;
    if (ancestorIds) {
      return ancestorIds.flatMap((id) =>
        [...this.acls.get("directories", id).direct()].map(([identity, level]) => ({
          identity,
          level,
          from: `/directories/${id}`,
        })),
      );
    }
    if (hasAdminsGrant || this.type === "authorization") return [];
    const level = this.objectType.levels.includes(MANAGE) ? MANAGE : "CAN_USE";
    return [{ identity: this.#roster.admins, level, from: `/${this.type}/` }];
  }

  /** Whether a grant, at one of these levels if any are given, applies to the identity, directly or through a group. */
  isGrantedTo(identity: Identity, levels = this.objectType.levels): boolean {
    const all = [...this.direct(), ...this.inherited().map(({ identity, level }) => [identity, level] as const)];
    return all.some(([holder, level]) => levels.includes(level) && this.#roster.isWithin(identity, holder));
  }

  mayBeManagedBy(identity: Identity): boolean {
    return this.#roster.isWithin(identity, this.#roster.admins) || this.isGrantedTo(identity, [MANAGE, OWNER]);
  }

  patch(given: Levels, lag: number): void {
    const before = this.direct();
    const rank = (level = ""): number => this.objectType.levels.indexOf(level);
    const { patchCannotLowerGrant } = this.acls.switches;
    // A level that the type lacks is passed on, to be refused.
    const isLower = (who: Identity, level: string): boolean => rank(level) >= 0 && rank(level) < rank(before.get(who));
    const accepted = [...given].filter(([who, level]) => !patchCannotLowerGrant || !isLower(who, level));
    this.put(new Map([...before, ...accepted]), lag);
  }

  put(given: Levels, lag: number): void {
    this.#validate(given);
    if (this.writesToLose > 0) {
      this.writesToLose--;
      return;
    }
    const { workspace } = this.acls;
    const owner = this.object.isHome ? this.#roster.find(this.object.creator ?? "") : undefined;
    const levels = owner ? new Map([...given, [owner, MANAGE]]) : given;
    this.#versions.push({ levels, showsAt: lag > 0 ? workspace.kernel.clock.now() + lag : -Infinity });
    if (this.type === "authorization") personalTokensOf(workspace).revokeUngranted();
  }

  #validate(given: Levels): void {
    const { type, id, objectType, object } = this;
    const { admins } = this.#roster;
    if (object.isShared) throw invalidParameter(`Cannot modify permissions of directory ${id}`);
    for (const [identity, level] of given) {
      if (!objectType.levels.includes(level) || (type === "authorization" && level === MANAGE && identity !== admins))
        throw invalidParameter(`Permission level ${level} is not supported for ${objectType.name}.`);
      if (level === OWNER && identity.kind === "group") throw invalidParameter("Groups cannot be owners.");
    }
    if (object.hasAdminsGrant && given.get(admins) !== MANAGE) {
      throw invalidParameter(
        type === "authorization"
          ? "Cannot change permissions for group 'admins' to None."
          : `Cannot remove admins's CAN_MANAGE permission on ${id}`,
      );
    }
    const owners = [...given.values()].filter((level) => level === OWNER).length;
    if (owners > 1 || (owners === 0 && ["jobs", "pipelines"].includes(type)))
      throw invalidParameter(`The ${objectType.name.replace(/s$/, "")} must have exactly one owner.`);
  }
}

/** The grants on all objects of one workspace. */
export class AccessControlLists {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly #byObject = new Map<string, AccessControlList>();

  constructor(readonly workspace: Workspace) {
    this.switches = workspace.kernel.switches(switches);
    personalTokensOf(workspace).isGranted = (owner) =>
      this.#byObject.get("authorization/tokens")?.isGrantedTo(owner) ?? false;
  }

  /** How long a write takes to show in reads. */
  get lag(): number {
    return this.switches.grantReadsLag ? this.workspace.kernel.durations(durations).grantReadLag : 0;
  }

  get(type: string, id: string): AccessControlList {
    const object = findSecurable(this.workspace, type, id);
    if (!object) throw this.#missing(type, id);
    const list = this.#byObject.get(`${type}/${id}`) ?? new AccessControlList(this, type, id, object);
    this.#byObject.set(`${type}/${id}`, list);
    return list;
  }

  /** As `get`, but a read may still find the grants of what has been deleted. */
  read(type: string, id: string): AccessControlList {
    const known = ["jobs", "instance-pools"].includes(type) ? this.#byObject.get(`${type}/${id}`) : undefined;
    return known && this.switches.deletedObjectKeepsGrants ? known : this.get(type, id);
  }

  #missing(type: string, id: string): Refusal {
    const { name } = objectTypeOf(type);
    if (type !== "authorization" && this.switches.deletedObjectIs403) return forbidden(type, id);
    if (type === "clusters")
      return invalidState(`Cannot access cluster ${id} that was terminated or unpinned more than 30 days ago.`);
    if (type === "jobs") return invalidParameter(`Job ${id} does not exist.`);
    return refusal(404, "RESOURCE_DOES_NOT_EXIST", `${name} ${id} does not exist`);
  }
}

export function forbidden(type: string, id: string): Refusal {
  return refusal(
    403,
    "PERMISSION_DENIED",
    `User does not have Manage permissions on ${objectTypeOf(type).name} ${id}.`,
  );
}

function objectTypeOf(type: string): ObjectType {
  const objectType = TYPES.get(type);
  if (!objectType) throw invalidParameter(`Invalid object type: ${type}`);
  return objectType;
}

export const aclsOf = perWorkspace((workspace) => new AccessControlLists(workspace));
