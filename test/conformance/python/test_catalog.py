import pytest
from databricks.sdk import AccountClient, WorkspaceClient, errors
from databricks.sdk.service import catalog

ROLE = "arn:aws:iam::123456789012:role/lake"
LAKE = "s3://acme-lake"


@pytest.fixture(scope="module")
def w(emulator):
    return WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")


@pytest.fixture(scope="module")
def a(emulator):
    return AccountClient(
        host=emulator.url,
        account_id=emulator.account_id,
        client_id=emulator.client_id,
        client_secret=emulator.client_secret,
        auth_type="oauth-m2m",
    )


def names(found):
    return sorted(each.name for each in found)


def test_catalogs(emulator, w):
    made = w.catalogs.create("Sales", comment="Orders", properties={"team": "data"})
    assert (made.name, made.metastore_id) == ("sales", emulator.metastore_id)
    assert (made.catalog_type, made.properties["team"]) == (catalog.CatalogType.MANAGED_CATALOG, "data")
    assert made.isolation_mode == catalog.CatalogIsolationMode.OPEN
    with pytest.raises(errors.BadRequest, match="already exists"):
        w.catalogs.create("sales")

    off = catalog.EnablePredictiveOptimization.DISABLE
    now = w.catalogs.update("sales", new_name="revenue", enable_predictive_optimization=off)
    assert (now.comment, now.created_at) == ("Orders", made.created_at)
    assert now.effective_predictive_optimization_flag.value == off
    assert names(w.catalogs.list(max_results=1)) == ["main", "revenue"]

    with pytest.raises(errors.BadRequest, match="not empty"):
        w.catalogs.delete("revenue")
    w.catalogs.delete("revenue", force=True)
    with pytest.raises(errors.NotFound):
        w.catalogs.get("revenue")


def test_schemas(w):
    made = w.schemas.create("raw", "main", custom_max_retention_hours=168)
    assert (made.full_name, made.custom_max_retention_hours) == ("main.raw", 168)
    now = w.schemas.update("main.raw", new_name="bronze", comment="As it came")
    assert (now.full_name, now.schema_id, now.comment) == ("main.bronze", made.schema_id, "As it came")
    assert names(w.schemas.list("main", max_results=1)) == ["bronze", "default", "information_schema"]

    w.schemas.delete("main.bronze")
    with pytest.raises(errors.NotFound):
        w.schemas.get("main.bronze")


def test_volumes(w):
    made = w.volumes.create("main", "default", "inbox", catalog.VolumeType.MANAGED)
    assert made.volume_type == catalog.VolumeType.MANAGED and made.volume_id in made.storage_location
    w.volumes.update("main.default.inbox", new_name="outbox")
    assert w.volumes.read("main.default.outbox").volume_id == made.volume_id
    assert names(w.volumes.list("main", "default")) == ["filled", "outbox"]

    [folder] = w.files.list_directory_contents("/Volumes/main/default/filled")
    [file] = w.files.list_directory_contents(folder.path)
    assert (folder.is_directory, file.is_directory, file.name) == (True, False, "orders.csv")

    w.volumes.delete("main.default.outbox")
    with pytest.raises(errors.NotFound):
        w.volumes.read("main.default.outbox")


def test_models(w):
    w.registered_models.create(catalog_name="main", schema_name="default", name="churn")
    assert w.registered_models.update("main.default.churn", new_name="loss").full_name == "main.default.loss"
    assert names(w.registered_models.list(catalog_name="main", schema_name="default")) == ["loss", "trained"]
    w.registered_models.delete("main.default.loss")
    with pytest.raises(errors.NotFound):
        w.registered_models.get("main.default.loss")

    trained = "main.default.trained"
    [version] = w.model_versions.list(trained)
    assert (version.version, version.status) == (1, catalog.ModelVersionInfoStatus.READY)
    w.registered_models.set_alias(trained, "champion", 1)
    [alias] = w.registered_models.get(trained, include_aliases=True).aliases
    assert (alias.alias_name, alias.version_num) == ("champion", 1)
    w.registered_models.delete_alias(trained, "champion")
    assert not w.registered_models.get(trained, include_aliases=True).aliases


def test_grants(w, a):
    a.groups.create(display_name="analysts")
    select, use = catalog.Privilege.SELECT, catalog.Privilege.USE_SCHEMA

    def change(**privileges):
        changes = [catalog.PermissionsChange(principal="analysts", **privileges)]
        return w.grants.update("catalog", "main", changes=changes).privilege_assignments

    assert catalog.PrivilegeAssignment(principal="analysts", privileges=[select, use]) in change(add=[select, use])
    change(remove=[use])
    assert [each.privileges for each in w.grants.list("catalog", "main", principal="analysts")] == [[select]]
    assert w.grants.get("catalog", "main", principal="analysts").privilege_assignments[0].privileges == [select]

    [held] = w.grants.get_effective("schema", "main.default", principal="analysts").privilege_assignments
    assert held.privileges == [
        catalog.EffectivePrivilege(
            privilege=select, inherited_from_name="main", inherited_from_type=catalog.SecurableType.CATALOG
        )
    ]
    with pytest.raises(errors.BadRequest):
        change(add=[catalog.Privilege.CREATE_CATALOG])


def test_bindings(emulator, w):
    here = int(emulator.workspace_id)
    binding = catalog.WorkspaceBinding(here, catalog.WorkspaceBindingBindingType.BINDING_TYPE_READ_ONLY)
    w.catalogs.create("closed")
    assert w.workspace_bindings.update_bindings("catalog", "closed", add=[binding]).bindings == [binding]
    w.catalogs.update("closed", isolation_mode=catalog.CatalogIsolationMode.ISOLATED)
    assert list(w.workspace_bindings.get_bindings("catalog", "closed")) == [binding]
    with pytest.raises(errors.PermissionDenied, match="read-only"):
        w.schemas.create("raw", "closed")

    w.workspace_bindings.update_bindings("catalog", "closed", remove=[binding])
    with pytest.raises(errors.PermissionDenied, match="not accessible"):
        w.catalogs.get("closed")
    assert "closed" not in names(w.catalogs.list())
    assert "closed" in names(w.catalogs.list(include_unbound=True))


def test_storage_credentials_and_locations(w):
    credential = w.storage_credentials.create("lake", aws_iam_role=catalog.AwsIamRoleRequest(ROLE))
    assert credential.aws_iam_role.role_arn == ROLE and credential.aws_iam_role.external_id
    location = w.external_locations.create("lake", LAKE, "lake")
    assert (location.url, location.credential_id) == (f"{LAKE}/", credential.id)
    assert location.effective_file_event_queue.managed_sqs.managed_resource_id
    [result] = w.storage_credentials.validate(storage_credential_name="lake", external_location_name="lake").results
    assert result.result == catalog.ValidationResultResult.PASS

    w.storage_credentials.update("lake", new_name="pond")
    assert w.external_locations.update("lake", read_only=False, comment="All data").credential_name == "pond"
    assert (names(w.storage_credentials.list()), names(w.external_locations.list())) == (["pond"], ["lake"])
    w.volumes.create("main", "default", "outside", catalog.VolumeType.EXTERNAL, storage_location=f"{LAKE}/files")
    with pytest.raises(errors.BadRequest, match="dependent"):
        w.external_locations.delete("lake")
    with pytest.raises(errors.BadRequest, match="dependent"):
        w.storage_credentials.delete("pond")

    w.external_locations.delete("lake", force=True)
    w.storage_credentials.delete("pond")
    with pytest.raises(errors.NotFound):
        w.storage_credentials.get("pond")


def test_service_credentials(w):
    service, role = catalog.CredentialPurpose.SERVICE, catalog.AwsIamRole(role_arn=ROLE)
    made = w.credentials.create_credential("queue", aws_iam_role=role, purpose=service)
    assert (made.purpose, made.isolation_mode) == (service, catalog.IsolationMode.ISOLATION_MODE_OPEN)
    w.credentials.update_credential("queue", comment="Orders")
    assert w.credentials.get_credential("queue").comment == "Orders"
    assert names(w.credentials.list_credentials(purpose=service)) == ["queue"]
    [result] = w.credentials.validate_credential(credential_name="queue", purpose=service).results
    assert result.result == catalog.ValidateCredentialResult.PASS

    w.credentials.delete_credential("queue")
    with pytest.raises(errors.NotFound):
        w.credentials.get_credential("queue")


def test_connections(w):
    options = {"host": "db.invalid", "port": "5432", "user": "etl", "password": "hunter2"}
    made = w.connections.create("shop", catalog.ConnectionType.POSTGRESQL, options)
    assert made.options == {"host": "db.invalid", "port": "5432"}
    assert made.credential_type == catalog.CredentialType.USERNAME_PASSWORD
    foreign = w.catalogs.create("orders", connection_name="shop", options={"database": "orders"})
    assert foreign.catalog_type == catalog.CatalogType.FOREIGN_CATALOG

    now = w.connections.update("shop", {**options, "port": "5433"}, new_name="store")
    assert (now.connection_id, now.options["port"]) == (made.connection_id, "5433")
    assert (names(w.connections.list()), w.catalogs.get("orders").connection_name) == (["store"], "store")

    w.catalogs.delete("orders")
    w.connections.delete("store")
    with pytest.raises(errors.NotFound):
        w.connections.get("store")


def test_the_metastore_of_a_workspace(emulator, w, a):
    here = int(emulator.workspace_id)
    assert (w.metastores.current().metastore_id, w.metastores.current().workspace_id) == (emulator.metastore_id, here)
    assert w.metastores.summary().metastore_id == emulator.metastore_id
    assert list(a.metastore_assignments.list(emulator.metastore_id)) == [here]


def test_account_metastores(a):
    declared = catalog.CreateAccountsMetastore(name="north", region="eu-north-1", storage_root="s3://acme-north")
    made = a.metastores.create(metastore_info=declared).metastore_info
    id = made.metastore_id
    assert made.storage_root == f"s3://acme-north/{id}"
    assert made.delta_sharing_scope == catalog.DeltaSharingScopeEnum.INTERNAL
    assert id in [each.metastore_id for each in a.metastores.list()]

    role = catalog.CreateAccountsStorageCredential(name="root", aws_iam_role=catalog.AwsIamRoleRequest(ROLE))
    root = a.storage_credentials.create(id, credential_info=role).credential_info
    a.storage_credentials.update(id, "root", credential_info=catalog.UpdateAccountsStorageCredential(comment="Root"))
    assert a.storage_credentials.get(id, "root").credential_info.comment == "Root"
    assert names(a.storage_credentials.list(id)) == ["root"]
    a.metastores.update(id, metastore_info=catalog.UpdateAccountsMetastore(storage_root_credential_id=root.id))
    assert a.metastores.get(id).metastore_info.storage_root_credential_name == "root"

    with pytest.raises(errors.BadRequest, match="not empty"):
        a.metastores.delete(id)
    a.metastores.delete(id, force=True)
    with pytest.raises(errors.NotFound):
        a.metastores.get(id)
