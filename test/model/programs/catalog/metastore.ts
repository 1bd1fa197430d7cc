import _ from "lodash";
import type { Emulator, SecurableHandle } from "../../../../src/emulator/index.js";
import { type Blueprint, BLUEPRINTS, CATALOG_THEMES, type CatalogTheme, LAKE, PRINCIPALS } from "./blueprints.js";
import { pick } from "./edits.js";

/** An object as it was at one moment. */
export interface Sighting {
  readonly blueprint: Blueprint;
  readonly handle: SecurableHandle;
  readonly fullName: string;
  /** The ids that a resource may have for it. */
  readonly ids: readonly string[];
  readonly hasLostOthersGrant: () => boolean;
}

/** An object that one request deleted, with all the data that went with it. */
export interface Deletion extends Sighting {
  readonly lost: readonly string[];
}

/**
 * Someone else renames an object; renames it and makes another in its place; deletes it and makes another; makes one
 * beside it, under a name that the program may want; or waits to take the name of the next object that a deploy deletes.
 */
export interface Interference {
  readonly verb: "rename" | "displace" | "remake" | "squat" | "pounce";
  readonly picks: readonly [number, number];
}

/** The deployer owns what others make, so that it is never a lack of rights that saves an object. */
const owner = "deployer@example.com";
/** Others grant a privilege that no program does, to a principal that programs grant to as well. */
const [SHARED = ""] = PRINCIPALS;
const OTHERS_PRIVILEGE = "EXECUTE";
const BUILT_IN = /^metastore-|^main$|^lake$|\.(default|information_schema)$/;

export const ownNameOf = (fullName: string): string => fullName.replace(/.*\./, "");

const holds = (outer: Sighting, inner: Sighting) =>
  inner.blueprint.isInside && inner.fullName.startsWith(`${outer.fullName}.`);

/** The metastore as others see and change it. The product's code has no part in it. */
export class Metastore {
  private readonly blueprints: Blueprint[];
  private readonly ids = new Map<string, string[]>();
  /** The ids of the objects on which others have granted a privilege. */
  private readonly granted = new Set<string>();
  private labels = 0;
  private pounces = false;

  constructor(
    private readonly service: Emulator,
    theme: CatalogTheme,
  ) {
    this.blueprints = _.uniqBy(Object.values<Blueprint>(_.pick(BLUEPRINTS, CATALOG_THEMES[theme])), "type");
    for (const name of PRINCIPALS) service.accountIdentities.addGroup(name);
    service.storageCredentials.add({ name: "lake", aws_iam_role: { role_arn: "arn:aws:iam::1:role/lake" } });
    service.externalLocations.add({ name: "lake", url: LAKE, credential_name: "lake", owner });
  }

  objects(): Sighting[] {
    return this.blueprints.flatMap((blueprint) =>
      (blueprint.objects?.(this.service).list() ?? []).map((handle) => ({
        blueprint,
        handle,
        fullName: handle.name,
        ids: this.idsOf(handle),
        hasLostOthersGrant: () => this.granted.has(handle.id) && !handle.grants[SHARED]?.includes(OTHERS_PRIVILEGE),
      })),
    );
  }

  /** The object that a resource has in state. */
  find({ type, id }: { type: string; id: string }): Sighting | undefined {
    return this.objects().find(({ blueprint, ids }) => blueprint.type === type && ids.includes(id));
  }

  fill(bits: number): void {
    this.custom().forEach(({ blueprint, fullName, handle }, index) => {
      if (!((bits >> (index % 8)) & 1)) return;
      blueprint.fill?.(this.service, fullName, `data${++this.labels}`);
      if (!this.blueprints.some(({ pairOf }) => pairOf)) return;
      handle.grant(SHARED, OTHERS_PRIVILEGE);
      this.granted.add(handle.id);
    });
  }

  /** The grants that only a program can have made, as "object principal privilege". */
  pairs(): string[] {
    return this.custom().flatMap(({ fullName, handle }) =>
      PRINCIPALS.flatMap((principal) =>
        _.without(handle.grants[principal], OTHERS_PRIVILEGE).map(
          (privilege) => `${fullName} ${principal} ${privilege}`,
        ),
      ),
    );
  }

  /** Gives the object that was renamed, if one was. */
  interfere({ verb, picks: [which, choice] }: Interference): SecurableHandle | undefined {
    const victim = pick(this.custom(), which);
    this.pounces = verb === "pounce";
    if (!victim || this.pounces) return undefined;
    const { blueprint, handle, fullName } = victim;
    const taken = this.objects().map((each) => each.fullName);
    const isFree = (name: string) => !taken.includes(fullName.replace(/[^.]*$/, name));
    const free = pick([...blueprint.names, `theirs${++this.labels}`].filter(isFree), choice);

    if (verb === "remake") handle.delete();
    else if (verb !== "squat") handle.edit({ new_name: free });
    const name = verb === "squat" ? free : ownNameOf(fullName);
    if (verb !== "rename") this.addBeside(victim, name ?? "", choice % 2 === 0);
    return verb === "rename" || verb === "displace" ? handle : undefined;
  }

  /** Looks before and after each write, so that every deleted object and lost table is put down to one request. */
  watch(): () => Deletion[] {
    const { service } = this;
    const deletions: Deletion[] = [];
    let [seen, lostBefore] = [this.objects(), service.lostData().length];
    const look = () => {
      const now = this.objects();
      const gone = _.differenceBy(seen, now, "handle.id");
      const lost = _.map(service.lostData().slice(lostBefore), "name");
      const outermost = gone.filter((inner) => !gone.some((outer) => holds(outer, inner)));
      if (lost.length > 0 && outermost.length === 0) throw new Error(`Lost with no object: ${lost.join(", ")}`);
      deletions.push(...outermost.map((each) => ({ ...each, lost })));
      [seen, lostBefore] = [now, lostBefore + lost.length];
      const prey = this.pounces ? outermost.find(({ fullName }) => !BUILT_IN.test(fullName)) : undefined;
      if (prey) {
        this.pounces = false;
        this.addBeside(prey, ownNameOf(prey.fullName), true);
        seen = this.objects();
      }
      return deletions;
    };
    service.inject({ path: /./, write: true, times: Infinity, fault: { before: look, after: look } });
    return look;
  }

  /** All but those that the service made, and those that every sequence starts with. */
  custom(): Sighting[] {
    return this.objects().filter(({ fullName }) => !BUILT_IN.test(fullName));
  }

  private addBeside({ blueprint, handle, fullName }: Sighting, name: string, isFilled: boolean): void {
    const label = `theirs${++this.labels}`;
    const parents = _.pick(handle.fields, "catalog_name", "schema_name");
    blueprint.objects?.(this.service).add({ ...parents, ...blueprint.byHand?.(label), name, owner });
    if (isFilled) blueprint.fill?.(this.service, fullName.replace(/[^.]*$/, name), label);
  }

  private idsOf(handle: SecurableHandle): string[] {
    const ids = this.ids.get(handle.id) ?? [handle.id, `${this.service.metastoreId}:${handle.fields.created_at}`];
    this.ids.set(handle.id, ids);
    return ids;
  }
}
