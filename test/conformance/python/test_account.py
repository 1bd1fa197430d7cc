import pytest
from databricks.sdk import AccountClient, errors
from databricks.sdk.service import catalog, iam, provisioning

REGION = "eu-west-1"
ROLE = "arn:aws:iam::123456789012:role/databricks"


@pytest.fixture(scope="module")
def a(emulator):
    return AccountClient(
        host=emulator.url,
        account_id=emulator.account_id,
        client_id=emulator.client_id,
        client_secret=emulator.client_secret,
        auth_type="oauth-m2m",
    )


def test_workspace_life(a, eventually):
    role = provisioning.CreateCredentialAwsCredentials(sts_role=provisioning.CreateCredentialStsRole(role_arn=ROLE))
    credentials = a.credentials.create("role", role)
    storage = a.storage.create("root", provisioning.RootBucketInfo(bucket_name="acme-root"))
    network = a.networks.create(
        network_name="data", vpc_id="vpc-a", subnet_ids=["subnet-a1", "subnet-a2"], security_group_ids=["sg-a"]
    )
    assert (credentials.aws_credentials.sts_role.role_arn, network.vpc_status) == (ROLE, provisioning.VpcStatus.UNATTACHED)

    made = a.workspaces.create_and_wait(
        workspace_name="analytics",
        aws_region=REGION,
        credentials_id=credentials.credentials_id,
        storage_configuration_id=storage.storage_configuration_id,
        network_id=network.network_id,
    )
    id = made.workspace_id
    assert made.workspace_status == provisioning.WorkspaceStatus.RUNNING
    assert a.networks.get(network.network_id).workspace_id == id
    tagged = provisioning.Workspace(custom_tags={"team": "data"})
    assert a.workspaces.update_and_wait(id, tagged, update_mask="custom_tags").custom_tags == {"team": "data"}
    with pytest.raises(errors.InvalidState, match="being used by"):
        a.credentials.delete(credentials.credentials_id)

    a.workspaces.delete(id)
    eventually(lambda: id not in [each.workspace_id for each in a.workspaces.list()])
    with pytest.raises(errors.NotFound):
        a.workspaces.get(id)
    a.credentials.delete(credentials.credentials_id)
    a.storage.delete(storage.storage_configuration_id)
    assert (list(a.credentials.list()), list(a.storage.list())) == ([], [])


def test_keys_and_private_link(a):
    info = provisioning.CreateAwsKeyInfo(key_arn=f"arn:aws:kms:{REGION}:123456789012:key/1234abcd")
    key = a.encryption_keys.create([provisioning.KeyUseCase.STORAGE], aws_key_info=info)
    assert a.encryption_keys.get(key.customer_managed_key_id).aws_key_info.key_region == REGION

    endpoint = a.vpc_endpoints.create(vpc_endpoint_name="rest", aws_vpc_endpoint_id="vpce-a", region=REGION)
    assert [each.vpc_endpoint_id for each in a.vpc_endpoints.list()] == [endpoint.vpc_endpoint_id]

    settings = a.private_access.create(private_access_settings_name="closed", region=REGION)
    settings.public_access_enabled = True
    a.private_access.replace(settings.private_access_settings_id, settings)
    now = a.private_access.get(settings.private_access_settings_id)
    assert (now.public_access_enabled, now.private_access_level) == (True, provisioning.PrivateAccessLevel.ACCOUNT)


def test_identities_and_assignments(emulator, a, eventually):
    workspace, metastore = int(emulator.workspace_id), emulator.metastore_id
    assignment = catalog.CreateMetastoreAssignment(workspace, metastore, default_catalog_name="main")
    a.metastore_assignments.create(workspace, metastore, metastore_assignment=assignment)
    found = a.metastore_assignments.get(workspace).metastore_assignment
    assert (found.workspace_id, found.metastore_id) == (workspace, metastore)

    user = a.users.create(user_name="ada@example.com")
    group = a.groups.create(display_name="analysts", members=[iam.ComplexValue(value=user.id)])
    robot = a.service_principals.create(display_name="robot")
    assert [each.value for each in a.groups.get(group.id).members] == [user.id]
    assert robot.id in [each.id for each in a.service_principals.list()]

    def assigned():
        return {each.principal.group_name: each.permissions for each in a.workspace_assignment.list(workspace)}

    def assign():
        return a.workspace_assignment.update(workspace, int(group.id), permissions=[iam.WorkspacePermission.USER])

    # Neither a new metastore assignment nor a new principal can be used at once.
    eventually(assign, (errors.NotFound, errors.BadRequest))
    assert assigned()["analysts"] == [iam.WorkspacePermission.USER]
    a.workspace_assignment.delete(workspace, int(group.id))
    assert "analysts" not in assigned()

    a.metastore_assignments.delete(workspace, metastore)
    with pytest.raises(errors.NotFound):
        a.metastore_assignments.get(workspace)
