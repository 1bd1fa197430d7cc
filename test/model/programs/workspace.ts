import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import { GROUPS, TEAM, USERS } from "./program.js";

const BY_HAND = "/shared-by-hand";
const WITNESS = "by-hand";

/** The workspace as an onlooker sees it, in the words of `itemsOf`. The product's code has no part in it. */
export class Workspace {
  readonly userIds: Record<string, string> = {};

  constructor(private readonly service: Emulator) {
    GROUPS.forEach((group, index) => {
      const user = service.addUser(USERS[index] as string);
      service.addGroup(group).addMembers(user);
      this.userIds[user.name] = user.id;
    });
    service.addDirectory(BY_HAND);
  }

  items(): string[] {
    const { service } = this;
    const team = service.groups().find(({ name }) => name === TEAM);
    const ours = (levels: object) => _.intersection(Object.keys(levels), [...GROUPS, TEAM]);
    return [
      ...service.clusters().flatMap((cluster) => ["cluster", ...cluster.libraries.map((name) => `library ${name}`)]),
      ...ours(service.grantsOn("authorization", "tokens").levels).map((group) => `tokens ${group}`),
      ...(team ? ["group"] : []),
      ...(team?.members ?? []).map((name) => `member ${name}`),
      ...(team?.entitlements ?? []).map((name) => `entitlement ${_.camelCase(name)}`),
      ...service
        .secretScopes()
        .flatMap(({ name, secrets, acls }) => [
          `scope ${name}`,
          ..._.without(Object.keys(secrets), WITNESS).map((key) => `secret ${name} ${key}`),
          ...ours(acls).map((group) => `acl ${name} ${group}`),
        ]),
      ...service
        .paths()
        .flatMap((path) => [
          ...(path === BY_HAND ? [] : [`path ${path}`]),
          ...ours(service.grantsAt(path).levels).map((group) => `grant ${path} ${group}`),
        ]),
      ...service.jobs().map(({ name }) => `job ${name}`),
    ];
  }

  /** Puts something in or on each item that would be lost for good with it, and gives a test of whether that is there. */
  witnesses(): Map<string, () => boolean> {
    const { service } = this;
    const found = new Map<string, () => boolean>();
    const stays = (item: string, id: string, all: () => { id: string }[]) =>
      found.set(item, () => _.some(all(), { id }));
    for (const group of _.intersection(Object.keys(service.grantsOn("authorization", "tokens").levels), GROUPS)) {
      const { id } = service.addPersonalToken(group, USERS[GROUPS.indexOf(group)]);
      stays(`tokens ${group}`, id, () => service.personalTokens());
    }
    for (const scope of service.secretScopes()) {
      scope.put(WITNESS, "1");
      const isThere = () =>
        service.secretScopes().some(({ name, secrets }) => name === scope.name && WITNESS in secrets);
      found.set(`scope ${scope.name}`, isThere);
    }
    const objects = () => service.paths().map((path) => service.objectAt(path));
    for (const { path, id } of objects()) stays(`path ${path}`, id, objects);
    for (const [name, [job, ...namesakes]] of Object.entries(_.groupBy(service.jobs(), "name"))) {
      if (job && namesakes.length === 0) stays(`job ${name}`, job.id, () => service.jobs());
    }
    for (const { id } of service.clusters()) stays("cluster", id, () => service.clusters());
    for (const { id } of _.filter(service.groups(), { name: TEAM })) stays("group", id, () => service.groups());
    return found;
  }
}
