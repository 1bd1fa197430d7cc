import { KINDS, type SecurableKind } from "../../../src/api/catalog/kinds.js";
import { addCredential, madeUpIdentity, madeUpUrl } from "../made-up-cloud.js";
import { requireMetastore } from "../securables.js";
import type { LiveSubject } from "../subject.js";
import { COMMENT, named } from "./named.js";

const credential = (type: string, kind: SecurableKind): LiveSubject => ({
  type,
  makes: [type],
  async stage(workspace, { cloud }) {
    await requireMetastore(workspace);
    const { name, writes, renamed, commented, terms } = named(workspace, kind);
    const [first, second] = [madeUpIdentity(workspace, cloud, "first"), madeUpIdentity(workspace, cloud, "second")];
    // A credential on Google Cloud keeps the service account that it was made with.
    const otherIdentity = cloud === "gcp" ? [] : [{ args: { ...second.args }, writes, live: second.wire }];
    return {
      ...terms,
      ...COMMENT,
      args: { ...first.args, name, skipValidation: true },
      changes: [commented, ...otherIdentity, renamed],
    };
  },
});

const externalLocation: LiveSubject = {
  type: "ExternalLocation",
  makes: ["ExternalLocation", "StorageCredential"],
  async stage(workspace, { cloud }) {
    const [first, second] = [await addCredential(workspace, cloud, "a"), await addCredential(workspace, cloud, "b")];
    const { name, writes, renamed, terms } = named(workspace, KINDS.externalLocation);
    const [url, other] = [madeUpUrl(workspace, cloud, "data/"), madeUpUrl(workspace, cloud, "other")];
    return {
      ...terms,
      removable: COMMENT.removable,
      // With file events on, the service would try to make a queue in the cloud.
      args: { name, url, credentialName: first, enableFileEvents: false, skipValidation: true },
      changes: [
        { args: { url: other }, writes, live: { url: expect.stringContaining(other) } },
        { args: { credentialName: second }, writes, live: { credential_name: second } },
        renamed,
      ],
      zeros: { args: { readOnly: false }, sent: { read_only: false }, from: { readOnly: true } },
    };
  },
};

/** No catalog uses it, and no host under `.invalid` exists. */
const externalConnection: LiveSubject = {
  type: "ExternalConnection",
  makes: ["ExternalConnection"],
  async stage(workspace) {
    await requireMetastore(workspace);
    const { name, writes, renamed, terms } = named(workspace, KINDS.connection);
    const options = { host: "db.invalid", port: "5432", user: "nobody", password: "no-secret" };
    const host = "replica.invalid";
    return {
      ...terms,
      args: { name, connectionType: "POSTGRESQL", options, allowReplace: true },
      changes: [
        { args: { options: { ...options, host } }, writes, live: { options: { host } } },
        renamed,
        { args: { comment: "new" }, effect: "replace", live: { comment: "new" } },
      ],
    };
  },
};

export const subjects = [
  credential("StorageCredential", KINDS.storageCredential),
  credential("ServiceCredential", KINDS.credential),
  externalLocation,
  externalConnection,
];
