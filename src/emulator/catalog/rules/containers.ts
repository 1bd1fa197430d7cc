import _ from "lodash";
import { z } from "zod";
import { integer } from "../../kernel/fields";
import { invalidParameter, invalidState } from "../../kernel/reply";
import type { Wire } from "../../kernel/wire";
import { notEmpty } from "../errors";
import { SYSTEM_USER } from "../principals";
import { requirePrivilegeOrAdmin } from "../rights";
import type { Securable } from "../securable";
import { claimRoot, storageUrl } from "../storage";
import { scheduleSystemProperties } from "../system-properties";
import { rules, text, textMap, unlistedId } from "./rules";
import { SecretStorage, secretStorageOf, storedSecretStorage } from "./secret-storage";

const STANDARD = "MANAGED_CATALOG";

const shared = { comment: text, properties: textMap.optional(), custom_max_retention_hours: integer(0).optional() };
const storage_root = storageUrl.optional();
const enable_predictive_optimization = z.enum(["ENABLE", "DISABLE", "INHERIT"]).optional();
const managed_encryption_settings = z.looseObject({}).optional();
const secret_storage = SecretStorage.optional();

const catalogTypeOf = (item: Securable): unknown => item.lineage.at(-1)?.fields.catalog_type;

/** Whether it is a standard catalog, or lies in one. */
export const isStandard = (item: Securable): boolean => catalogTypeOf(item) === STANDARD;

function checkOptimization(item: Securable, sent: string | undefined): void {
  if (sent === undefined || isStandard(item)) return;
  throw invalidParameter(`Predictive optimization is not supported in a ${String(catalogTypeOf(item))}.`);
}

function optimizationOf(item: Securable): Wire {
  const settingOf = (level: Securable): string =>
    isStandard(level) ? (level.text("enable_predictive_optimization") ?? "INHERIT") : "DISABLE";
  const source = item.lineage.find((level) => settingOf(level) !== "INHERIT");
  const from = source ?? item.metastore;
  return {
    enable_predictive_optimization: settingOf(item),
    effective_predictive_optimization_flag: {
      value: source ? settingOf(source) : "ENABLE",
      ...(from !== item && { inherited_from_type: from.type.toUpperCase(), inherited_from_name: from.fullName }),
    },
  };
}

export const catalog = rules({
  creatable: z.object({
    ...shared,
    storage_root,
    managed_encryption_settings,
    connection_name: text,
    provider_name: text,
    share_name: text,
    options: textMap.optional(),
  }),
  updatable: z.object({
    ...shared,
    enable_predictive_optimization,
    managed_encryption_settings,
    options: textMap.optional(),
  }),
  checksNameLast: true,
  create(actor, item, sent) {
    if (sent.provider_name !== undefined || sent.share_name !== undefined) {
      if (!sent.provider_name || !sent.share_name || sent.storage_root || item.referenced) {
        throw invalidParameter("A shared catalog takes provider_name and share_name, and no root or connection.");
      }
      return { catalog_type: "DELTASHARING_CATALOG" };
    }
    if (item.referenced) requirePrivilegeOrAdmin(actor, item.referenced, "CREATE_FOREIGN_CATALOG");
    // A new metastore gets the catalog `main`, even if it has no root.
    const needsRoot = !item.referenced && !(actor.isHandle && item.name === "main");
    if (needsRoot && !sent.storage_root && !item.metastore.fields.storage_root) {
      throw invalidState(
        "Metastore storage root URL does not exist. Please provide a storage location for the catalog.",
      );
    }
    const storage_location = claimRoot(actor, item, sent.storage_root);
    return { catalog_type: item.referenced ? "FOREIGN_CATALOG" : STANDARD, storage_location };
  },
  created(actor, item, addChild) {
    if (!isStandard(item)) return;
    scheduleSystemProperties(actor, item);
    addChild("schema", { name: "default", comment: "Default schema (auto-created)" });
    const system = addChild("schema", { name: "information_schema", comment: "Information schema (auto-created)" });
    Object.assign(system, { isReadOnly: true, owner: SYSTEM_USER, systemPropertiesAt: undefined });
  },
  update(_actor, item, { enable_predictive_optimization, options }) {
    checkOptimization(item, enable_predictive_optimization);
    const createOnly = _.without(Object.keys(options ?? {}), "authorized_paths");
    if (createOnly.length > 0) throw invalidParameter(`These options cannot be updated: ${createOnly.join(", ")}.`);
    return options ? { options: { ...(item.fields.options as Wire | undefined), ...options } } : {};
  },
  checkDelete(actor, item, force) {
    if (force) return;
    const isIgnored = (child: Securable): boolean =>
      child.isReadOnly ||
      (child.name === "default" && child.children().length === 0 && actor.unity.switches.defaultSchemaIsNotContent);
    const count = _.reject(item.children(), isIgnored).length;
    if (count > 0) throw notEmpty(actor, item, `${count} schema(s)`);
  },
  view: (actor, item) => ({
    ...unlistedId(actor, item),
    ...optimizationOf(item),
    securable_type: "CATALOG",
    securable_kind: isStandard(item) ? "CATALOG_STANDARD" : undefined,
    provisioning_info: isStandard(item) ? undefined : { state: "ACTIVE" },
    browse_only: false,
  }),
});

export const schema = rules({
  creatable: z.object({ ...shared, storage_root, secret_storage }),
  updatable: z.object({ ...shared, enable_predictive_optimization, secret_storage }),
  create(actor, item, sent) {
    if (!isStandard(item) && !actor.isHandle) {
      throw invalidParameter(`The schemas of a ${String(catalogTypeOf(item))} come from its source.`);
    }
    return {
      ...storedSecretStorage(actor, item, sent.secret_storage),
      storage_location: claimRoot(actor, item, sent.storage_root),
    };
  },
  created: scheduleSystemProperties,
  update(actor, item, sent) {
    checkOptimization(item, sent.enable_predictive_optimization);
    if ("new_name" in sent && item.parent) requirePrivilegeOrAdmin(actor, item.parent, "CREATE_SCHEMA");
    return storedSecretStorage(actor, item, sent.secret_storage);
  },
  checkDelete(actor, item, force) {
    if (force || item.children().length === 0) return;
    // Models are counted as functions.
    const count = (type: "table" | "function" | "volume"): number => item.namespace(type).size;
    throw notEmpty(
      actor,
      item,
      `${count("table")} tables(s), ${count("function")} functions(s), ${count("volume")} volumes(s)`,
    );
  },
  view: (_actor, item) => ({
    ...optimizationOf(item),
    catalog_type: catalogTypeOf(item),
    secret_storage: secretStorageOf(item),
    browse_only: false,
  }),
});
