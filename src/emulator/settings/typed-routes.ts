import _ from "lodash";
import { z } from "zod";
import { adminsOnly } from "../access/scim/errors";
import { accountOf } from "../account/account";
import { flag, readFields } from "../kernel/fields";
import type { AccountCall, Kernel } from "../kernel/kernel";
import { invalidParameter, Refusal, Reply } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { settingGuardsOf } from "./guards";
import { switches } from "./switches";
import { accountSettingsOf, type SharedValue, type TypedSettings, workspaceSettingsOf } from "./typed-settings";
import { ACCOUNT_TYPES, NAMESPACE, type SettingType, WORKSPACE_TYPES } from "./types";

const Versioned = z.looseObject({ etag: z.string().optional() });
const Update = z.object({ allow_missing: flag, field_mask: z.string().min(1), setting: Versioned });

interface SettingCall {
  readonly kernel: Kernel;
  readonly call: AccountCall;
  readonly workspace?: Workspace;
  readonly settings: TypedSettings;
  readonly type: string;
}

function refusalWithEtag(status: number, code: string, message: string, etag: string): Refusal {
  const info = { "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: code, metadata: { etag } };
  const request = { "@type": "type.googleapis.com/google.rpc.RequestInfo", serving_data: "" };
  return new Refusal(message, Reply.json(status, { error_code: code, message, details: [request, info] }));
}

const notSet = (etag: string): Refusal => refusalWithEtag(404, "NOT_FOUND", "The setting was not found.", etag);

function read({ kernel, call, settings, type }: SettingCall): Wire {
  const current = settings.current(type);
  const isFresh = readFields(Versioned, call.query).etag === current.etag;
  const version = isFresh ? current : (settings.stale.get(type) ?? current);
  settings.stale.delete(type);
  if (!version.value && !kernel.switches(switches).unsetSettingsAreShown) throw notSet(version.etag);
  return settings.view(type, version);
}

function write({ kernel, call, workspace, settings, type }: SettingCall, etag: unknown, value: Wire | undefined): void {
  const before = settings.current(type);
  if (etag !== before.etag) {
    if (!before.value) throw notSet(before.etag);
    throw refusalWithEtag(409, "RESOURCE_CONFLICT", "The etag is not that of the current version.", before.etag);
  }
  for (const guard of settingGuardsOf(kernel)) guard({ call, workspace, name: type, value });
  settings.set(type, value);
  if (kernel.switches(switches).settingReadsLag) settings.stale.set(type, before);
}

function update(target: SettingCall): Wire {
  const { call, workspace, settings, type } = target;
  const { field, fields, leaves, byDefault, isCompliance } = settings.typeOf(type);
  if (isCompliance && workspace?.cloud === "azure")
    throw invalidParameter("This setting of an Azure workspace is changed through Azure Resource Manager.");
  const { allow_missing, field_mask, setting } = readFields(Update, call.body);
  if (!allow_missing) throw invalidParameter("allow_missing must be true.");
  const sent = readFields(z.object({ [field]: fields }), setting)[field];
  const value = _.cloneDeep(settings.get(type) ?? byDefault);
  for (const path of field_mask.split(",")) {
    const leaf = leaves.find((each) => `${field}.${each}` === path);
    if (leaf === undefined) throw invalidParameter(`Invalid path in field_mask: ${path}`);
    if (_.has(sent, leaf)) _.set(value, leaf, _.get(sent, leaf));
    else _.unset(value, leaf);
  }
  write(target, setting.etag, value);
  return settings.view(type, settings.current(type));
}

function reset(target: SettingCall): Wire {
  write(target, readFields(Versioned, target.call.query).etag, undefined);
  return { etag: target.settings.current(target.type).etag };
}

function routesOf(types: Record<string, SettingType>): [string, string, (target: SettingCall) => Wire][] {
  return Object.entries(types).flatMap(([type, { isCompliance }]) =>
    Object.entries({ GET: read, PATCH: update, ...(!isCompliance && { DELETE: reset }) }).map(
      ([method, handle]): [string, string, typeof read] => [
        `${method} settings/types/${type}/names/default`,
        type,
        handle,
      ],
    ),
  );
}

/** The workspace's settings, with its default namespace kept in its metastore assignment if the switch says so. */
export function linkedSettingsOf(kernel: Kernel, workspace: Workspace): TypedSettings {
  const settings = workspaceSettingsOf(workspace);
  settings.sharedValueOf = (type): SharedValue | undefined => {
    if (type !== NAMESPACE || !kernel.switches(switches).defaultNamespaceIsDefaultCatalog) return undefined;
    const { metastores, workspaces } = accountOf(kernel);
    const attachment = metastores.attachments.get(workspaces.get(workspace.id));
    return (
      attachment && {
        get: () => ({ value: attachment.defaultCatalogName }),
        set: (value) => void (attachment.defaultCatalogName = z.string().catch("hive_metastore").parse(value?.value)),
      }
    );
  };
  return settings;
}

export function addTypedSettingRoutes(kernel: Kernel): void {
  for (const [route, type, handle] of routesOf(WORKSPACE_TYPES)) {
    kernel.workspaceRoute(route.replace(" ", " /api/2.0/"), (call) => {
      const { workspace, principal } = call;
      if (!principal.isAdmin) throw adminsOnly();
      return handle({ kernel, call, workspace, type, settings: linkedSettingsOf(kernel, workspace) });
    });
  }
  for (const [route, type, handle] of routesOf(ACCOUNT_TYPES))
    accountOf(kernel).route(route, (call) => handle({ kernel, call, type, settings: accountSettingsOf(kernel) }));
}
