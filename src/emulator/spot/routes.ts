import _ from "lodash";
import type { Kernel } from "../kernel/kernel";
import { Reply } from "../kernel/reply";
import { bearerToken } from "../kernel/request";
import type { RoutedRequest } from "../kernel/router";
import { isWire } from "../kernel/wire";
import { envelope, invalid, items, refused, SpotRefusal } from "./envelope";
import { readClusterRollRequest, readDeallocation, readRollRequest } from "./fields";
import type { Group } from "./group";
import { viewOf } from "./group-view";
import type { Organisation } from "./organisation";
import type { Roll } from "./roll";
import { leftBehind } from "./stateful";

type Handle = (accountId: string, request: RoutedRequest) => object;

export function addRoutes(kernel: Kernel, organisation: Organisation): void {
  const route = (method: string, path: string, handle: Handle): void => {
    const pattern = `${method} /aws/ec2/group${path}`;
    kernel.openRoute(pattern, (request) => serve(kernel, organisation, pattern, request, handle));
  };
  const groupRoute = (method: string, path: string, handle: (group: Group, request: RoutedRequest) => object): void =>
    route(method, `/:id${path}`, (account, request) =>
      handle(organisation.get(account, request.params.id ?? ""), request),
    );
  const shown = (groups: Group[]): object => items(groups.map((group) => viewOf(group, organisation.settings)));

  route("POST", "", (account, { body }) => shown([organisation.create(account, groupIn(body))]));
  route("GET", "", (account) => shown(organisation.groupsOf(account)));
  route("GET", "/:id", (account, { params: { id = "" } }) => {
    const isEmpty = organisation.settings.switches.spotMissingGroupEmpty && !organisation.find(account, id);
    return shown(isEmpty ? [] : [organisation.get(account, id)]);
  });
  groupRoute("PUT", "", (group, { body, query }) => {
    group.update(groupIn(body), {
      autoApplyTags: query.autoApplyTags === "true",
      shouldResumeStateful: query.shouldResumeStateful === "true",
    });
    return shown([group]);
  });
  groupRoute("DELETE", "", (group, { body }) => {
    group.leftBehind = leftBehind(group.fields, readDeallocation(body));
    organisation.groups.delete(group.id);
    return {};
  });

  groupRoute("GET", "/status", (group) =>
    items(
      group.instances.map((instance) => ({
        instanceId: group.isUp(instance) ? instance.id : null,
        status: group.isUp(instance) ? "fulfilled" : "pending-evaluation",
        createdAt: new Date(instance.launchedAt).toISOString(),
      })),
    ),
  );
  groupRoute("GET", "/logs", ({ log }, { query }) => {
    const [from, to] = [Number(query.fromDate), Number(query.toDate)];
    if (Number.isNaN(from + to)) throw invalid(["fromDate"], "and toDate are required");
    const entries = log
      .filter(({ time }) => time >= from && time <= to)
      .map(({ time, ...entry }) => ({ ...entry, createdAt: new Date(time).toISOString() }));
    return items(entries.reverse(), ":log");
  });

  groupRoute("PUT", "/roll", (group, { body }) =>
    items([{ ...group.startRoll(readRollRequest(body)).view, status: "STARTING" }], ":roll"),
  );
  groupRoute("GET", "/roll", (group, { query }) =>
    items(
      _.map(
        rollsOf(group, false)
          .toReversed()
          .slice(0, Number(query.limit ?? Infinity)),
        "view",
      ),
      ":roll",
    ),
  );
  groupRoute("GET", "/roll/:rollId", (group, request) =>
    items([_.pick(rollOf(group, request).view, "id", "status", "progress", "createdAt", "updatedAt")], ":roll"),
  );
  // Despite its name, this gives no status.
  groupRoute("GET", "/roll/:rollId/status", (group, request) => {
    const { view, batches } = rollOf(group, request);
    return items([{ ..._.pick(view, "progress", "currentBatch"), numberOfBatches: batches.length }], ":roll:status");
  });
  groupRoute("PUT", "/roll/:rollId", (group, request) => {
    checkStop(request.body);
    group.stopRoll(rollOf(group, request));
    return {};
  });

  const clusterRolls = (rolls: Roll[]): object => items(_.map(rolls, "clusterView"), ":roll");
  groupRoute("POST", "/clusterRoll", (group, { body }) =>
    clusterRolls([group.startRoll(readClusterRollRequest(body), { isOfCluster: true })]),
  );
  // This list takes no limit, and promises no order.
  groupRoute("GET", "/clusterRoll", (group) => {
    if (!group.hasEcs) throw refused("GENERAL_ERROR", "The group has no ECS integration");
    const rolls = rollsOf(group, true);
    return clusterRolls(organisation.settings.switches.spotListsShuffled ? rolls.toReversed() : rolls);
  });
  groupRoute("GET", "/clusterRoll/:rollId", (group, request) => clusterRolls([rollOf(group, request, true)]));
  groupRoute("PUT", "/clusterRoll", (group, { body }) => {
    checkStop(body);
    const roll = rollsOf(group, true).at(-1);
    if (!roll) throw refused("GENERAL_ERROR", "The deployment does not exist");
    group.stopRoll(roll);
    return clusterRolls([roll]);
  });
}

function checkStop(body: unknown): void {
  if (!_.isEqual(body, { roll: { status: "STOPPED" } })) throw invalid(["roll", "status"], "must be STOPPED");
}

function rollsOf({ rolls }: Group, isOfCluster: boolean): Roll[] {
  return rolls.filter((roll) => roll.isOfCluster === isOfCluster);
}

function groupIn(body: unknown): unknown {
  return isWire(body) ? body.group : undefined;
}

function rollOf(group: Group, { params }: RoutedRequest, isOfCluster = false): Roll {
  const roll = rollsOf(group, isOfCluster).find(({ id }) => id === params.rollId);
  if (!roll) throw refused("GENERAL_ERROR", "The deployment does not exist");
  return roll;
}

function serve(
  kernel: Kernel,
  organisation: Organisation,
  route: string,
  request: RoutedRequest,
  handle: Handle,
): Reply {
  // With no account named, the default one answers.
  const accountId = String(request.query.accountId ?? organisation.accounts[0]);
  const isSignedIn = typeof kernel.tokens.verify(bearerToken(request), "spot") === "object";
  if (!isSignedIn || !organisation.accounts.includes(accountId)) return new Reply(401, "Unauthorized");

  const wait = organisation.secondsBlocked(route);
  if (wait !== undefined) {
    const headers = {
      "x-ratelimit-limit": String(organisation.callsPerMinute),
      "x-ratelimit-remaining": "0",
      "x-ratelimit-reset": String(wait),
    };
    return envelope(kernel, request, 429, { data: "Rate limit exceeded" }, headers);
  }
  try {
    return envelope(kernel, request, 200, handle(accountId, request));
  } catch (error) {
    if (!(error instanceof SpotRefusal)) throw error;
    return envelope(kernel, request, error.status, { errors: error.errors });
  }
}
