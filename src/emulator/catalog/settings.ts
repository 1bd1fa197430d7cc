export const switches = {
  catalogIdsAbsent: "Catalogs and external locations have no `id` in answers.",
  catalogPropertiesMerged: "An update merges a catalog's or schema's `properties`, instead of replacing them.",
  grantsLostOnRename: "A rename drops the grants on the object and on all that it holds.",
  defaultSchemaIsNotContent: "A catalog that holds only an empty `default` schema can be deleted without `force`.",
  catalogListsOmitFields: "Unity Catalog's lists leave out comments, properties, options and storage paths.",
  catalogPagesStartEmpty: "The first page of a Unity Catalog list is empty, and carries a token.",
  catalogErrorsReworded:
    "Missing and not-empty objects give `NOT_FOUND` and `FAILED_PRECONDITION`, with other messages.",
  catalogGrantsLag: "Reads show the old grants for `catalogLag`, and a new principal is unknown for `identityLag`.",
  metastoreAssignmentLags: "For `catalogLag` after an assignment, the workspace answers as if it had no metastore.",
  credentialsValidated: "A credential is refused while its role fails validation, unless `skip_validation` is sent.",
  credentialEditsNeedForce: "Any update but `owner` of a credential in use needs `force`, not only a new identity.",
  rootCredentialDeletable: "`force` deletes a metastore's root credential, which is otherwise always refused.",
  droppedVolumesBlockLocation: "Dropped managed volumes keep their location from being deleted, as dropped tables do.",
};

export const durations = {
  /** How long after its create a catalog or schema gains the system's properties. */
  catalogSystemProperties: 100,
  catalogLag: 100,
  /** How long dropped managed data stays in storage, unless `custom_max_retention_hours` says otherwise. */
  droppedDataRetention: 7 * 24 * 3_600_000,
};
