import _ from "lodash";
import { z } from "zod";
import { flag, integer } from "../../kernel/fields";
import { invalidParameter } from "../../kernel/reply";
import { missing, notEmpty, quotaExceeded } from "../errors";
import { ACCOUNT_USERS } from "../principals";
import type { Securable } from "../securable";
import { storageUrl, withoutSlash } from "../storage";
import { rules, text } from "./rules";

/** What a metastore that takes workspaces of any region gives as its region. */
const ANY_REGION = "global";

const credentialWithId = (item: Securable, id: unknown): Securable | undefined =>
  item.children("storageCredential").find((credential) => credential.id === id);

export const metastore = rules({
  creatable: z.object({
    region: text,
    storage_root: storageUrl.optional(),
    external_access_enabled: flag.default(false),
  }),
  updatable: z.object({
    external_access_enabled: flag.optional(),
    storage_root_credential_id: z.string().min(1, "it cannot be unset").optional(),
    delta_sharing_scope: z.enum(["INTERNAL", "INTERNAL_AND_EXTERNAL"]).optional(),
    delta_sharing_recipient_token_lifetime_in_seconds: integer(0).optional(),
    delta_sharing_organization_name: text,
    delta_sharing_secure_connect_enablement: z.enum(["NEW_RECIPIENTS_ENABLED", "PER_RECIPIENT_ENABLEMENT"]).optional(),
    clean_room_secure_connect_enablement: z.enum(["ENABLED", "DISABLED"]).optional(),
    privilege_model_version: text,
  }),
  create({ unity, workspace = unity.kernel.defaultWorkspace }, { id }, { region, storage_root }) {
    const listed = unity.account.metastores.all;
    if (!listed.some((each) => each.id === id) && region !== undefined && _.some(listed, { region })) {
      throw quotaExceeded(`This account has reached the limit for metastores in region ${region}.`);
    }
    return {
      cloud: workspace.cloud,
      region: region ?? ANY_REGION,
      global_metastore_id: `${workspace.cloud}:${region ?? ANY_REGION}:${id}`,
      storage_root: storage_root && `${withoutSlash(storage_root)}/${id}`,
      delta_sharing_scope: "INTERNAL",
      privilege_model_version: "1.0",
    };
  },
  created({ unity }, item, addChild) {
    const listed = unity.account.metastores.all;
    const region = item.text("region");
    if (!_.some(listed, { id: item.id }))
      listed.push({ id: item.id, region: region === ANY_REGION ? undefined : region });
    item.grants.set(ACCOUNT_USERS, new Set(["USE_MARKETPLACE_ASSETS"]));
    addChild("catalog", { name: "main" });
  },
  update(actor, item, sent) {
    const id = sent.storage_root_credential_id;
    if (id !== undefined && !credentialWithId(item, id)) throw missing(actor, "storageCredential", id);
    if (sent.delta_sharing_scope && sent.delta_sharing_recipient_token_lifetime_in_seconds === undefined) {
      throw invalidParameter("delta_sharing_recipient_token_lifetime_in_seconds must be sent with the scope.");
    }
    return {};
  },
  checkDelete(actor, item, force) {
    if (force || item.children().length === 0) return;
    const [catalogs, credentials] = [item.children("catalog").length, item.children("storageCredential").length];
    const contents = `${catalogs} catalog(s), ${credentials} storage credential(s), 0 share(s) and 0 recipient(s)`;
    throw notEmpty(actor, item, contents);
  },
  deleted({ unity }, { id }) {
    const { metastores, workspaces } = unity.account;
    _.remove(metastores.all, (each) => each.id === id);
    for (const deployment of workspaces.all()) {
      if (metastores.attachments.get(deployment)?.metastoreId === id) metastores.attachments.delete(deployment);
    }
  },
  view(_actor, item) {
    const root = credentialWithId(item, item.fields.storage_root_credential_id);
    return {
      storage_root_credential_id: root?.id,
      storage_root_credential_name: root?.name,
      default_data_access_config_id: root?.id,
    };
  },
});
