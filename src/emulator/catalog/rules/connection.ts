import _ from "lodash";
import { z } from "zod";
import { flag } from "../../kernel/fields";
import { invalidParameter } from "../../kernel/reply";
import { unlessEmpty, type Wire } from "../../kernel/wire";
import type { Securable } from "../securable";
import { rules, text, textMap } from "./rules";

type Options = Record<string, string>;

const HIDDEN = [
  "user",
  "password",
  "personalAccessToken",
  "access_token",
  "client_secret",
  "pem_private_key",
  "OAuthPvtKey",
  "GoogleServiceAccountKeyJson",
  "bearer_token",
];

/** The first of these options that is set tells the type of credential. */
const CREDENTIAL_TYPES = {
  pem_private_key: "PEM_PRIVATE_KEY",
  client_secret: "OAUTH_M2M",
  access_token: "OAUTH_ACCESS_TOKEN",
  bearer_token: "BEARER_TOKEN",
  password: "USERNAME_PASSWORD",
};

const environment_settings = z.looseObject({}).optional();

function addedByServer({ created }: Securable, options: Options): Options {
  const expiry = created.at + 3_600_000;
  const isOAuth = "client_secret" in options || "access_token" in options;
  return {
    ...(isOAuth && { access_token_expiration: new Date(expiry).toUTCString() }),
    ...("pem_private_key" in options && { pem_private_key_expiration_epoch_sec: String(Math.floor(expiry / 1000)) }),
    ...(options.builtin === "true" && { host: "hive.invalid", port: "3306", database: "hive", home_workspace_id: "1" }),
  };
}

function refuseServerOptions(item: Securable, options: Options): Wire {
  const reserved = ["access_token_expiration", "pem_private_key_expiration_epoch_sec"];
  const echoed = _.intersection(Object.keys(options), [...reserved, ...Object.keys(addedByServer(item, options))]);
  if (echoed.length > 0) throw invalidParameter(`The connection does not support the option(s) ${echoed.join(", ")}.`);
  return {};
}

export const connection = rules({
  creatable: z.object({
    connection_type: z.string().regex(/^[A-Z][A-Z\d_]*$/, "expected a connection type, such as POSTGRESQL"),
    options: textMap,
    comment: text,
    properties: textMap.optional(),
    read_only: flag.default(true),
    parent: text,
    secrets: textMap.optional(),
    environment_settings,
  }),
  updatable: z.object({ options: textMap.optional(), secrets: textMap.optional(), environment_settings }),
  create: (_actor, item, { options }) => refuseServerOptions(item, options),
  update(_actor, item, sent) {
    // Only a change of owner alone goes without options. They replace the stored ones, hidden ones included.
    if (_.isEmpty(_.omit(sent, "owner"))) return {};
    if (!sent.options || _.isEmpty(sent.options)) throw invalidParameter("Missing required field: options");
    return refuseServerOptions(item, sent.options);
  },
  view(_actor, item) {
    const options = (item.fields.options ?? {}) as Options;
    const shown: Options = {
      ..._.omitBy(options, (_value, key) => HIDDEN.includes(key)),
      ...addedByServer(item, options),
    };
    const scheme = String(item.fields.connection_type).toLowerCase();
    return {
      options: unlessEmpty(shown),
      secrets: unlessEmpty((item.fields.secrets ?? {}) as Options),
      url: shown.host && `jdbc:${scheme}://${_.compact([shown.host, shown.port]).join(":")}/`,
      credential_type: _.find(CREDENTIAL_TYPES, (_type, key) => key in options) ?? "UNKNOWN_CREDENTIAL_TYPE",
      provisioning_info: { state: "ACTIVE" },
      securable_type: "CONNECTION",
    };
  },
});
