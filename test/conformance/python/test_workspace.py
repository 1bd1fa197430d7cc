import base64
import json

import pytest
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service import compute, iam, jobs, workspace

SMALL = {"spark_version": "16.4.x-scala2.12", "node_type_id": "m5d.large"}
# A new principal is unknown to the permissions API for a moment.
TOO_NEW = errors.InvalidParameterValue


@pytest.fixture(scope="module")
def w(emulator):
    return WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")


def test_sign_in(emulator, w):
    assert w.config.account_id == emulator.account_id
    assert "@" in w.current_user.me().user_name
    by_oauth = WorkspaceClient(
        host=emulator.url, client_id=emulator.client_id, client_secret=emulator.client_secret, auth_type="oauth-m2m"
    )
    assert by_oauth.current_user.me().user_name == emulator.client_id
    with pytest.raises(errors.PermissionDenied):
        WorkspaceClient(host=emulator.url, token="dapi-wrong", auth_type="pat").current_user.me()


def test_offerings(w):
    version = w.clusters.select_spark_version(long_term_support=True)
    assert "LTS" in {each.key: each.name for each in w.clusters.spark_versions().versions}[version]
    smallest = w.clusters.select_node_type(local_disk=True)
    node = next(each for each in w.clusters.list_node_types().node_types if each.node_type_id == smallest)
    assert node.node_instance_type.local_disks or node.node_instance_type.local_nvme_disks
    # The first call is throttled.
    zones = w.clusters.list_zones()
    assert zones.default_zone in zones.zones


def test_cluster_life(w):
    made = w.clusters.create_and_wait(cluster_name="etl", num_workers=1, spark_conf={"a": "1"}, **SMALL)
    id = made.cluster_id
    assert (made.state, made.spark_conf["a"]) == (compute.State.RUNNING, "1")
    assert made.cluster_source == compute.ClusterSource.API

    resized = w.clusters.resize_and_wait(id, autoscale=compute.AutoScale(min_workers=1, max_workers=3))
    assert (resized.autoscale.max_workers, resized.spark_context_id) == (3, made.spark_context_id)
    edited = w.clusters.edit_and_wait(id, cluster_name="etl", num_workers=2, **SMALL)
    assert edited.spark_context_id != made.spark_context_id and not edited.spark_conf
    change = compute.UpdateClusterResource(custom_tags={"team": "data"})
    updated = w.clusters.update_and_wait(id, "custom_tags", cluster=change)
    assert (updated.custom_tags, updated.num_workers) == ({"team": "data"}, 2)
    assert w.clusters.restart_and_wait(id).spark_context_id != updated.spark_context_id

    w.clusters.pin(id)
    assert [each.cluster_id for each in w.clusters.list(filter_by=compute.ListClustersFilterBy(is_pinned=True))] == [id]
    w.clusters.unpin(id)
    assert w.clusters.delete_and_wait(id).termination_reason.code == compute.TerminationReasonCode.USER_REQUEST
    with pytest.raises(errors.BadRequest):
        w.clusters.resize(id, num_workers=1)
    assert w.clusters.start_and_wait(id).state == compute.State.RUNNING
    kinds = [event.type for event in w.clusters.events(id)]
    assert compute.EventType.EDITED in kinds and None not in kinds

    w.clusters.permanent_delete(id)
    with pytest.raises(errors.ResourceDoesNotExist):
        w.clusters.get(id)


def test_clusters_come_in_pages(w):
    ids = {w.clusters.create(cluster_name=f"c{n}", num_workers=1, **SMALL).cluster_id for n in range(5)}
    listed = [each.cluster_id for each in w.clusters.list(page_size=2)]
    assert ids <= set(listed) and len(listed) == len(set(listed))


def test_libraries(w, eventually):
    id = w.clusters.create_and_wait(cluster_name="host", num_workers=1, **SMALL).cluster_id
    polars = compute.Library(pypi=compute.PythonPyPiLibrary(package="polars"))

    def statuses():
        return [(each.library, each.status) for each in w.libraries.cluster_status(id)]

    w.libraries.install(id, [polars])
    eventually(lambda: statuses() == [(polars, compute.LibraryInstallStatus.INSTALLED)])
    assert id in [each.cluster_id for each in w.libraries.all_cluster_statuses()]
    w.libraries.uninstall(id, [polars])
    assert statuses() == [(polars, compute.LibraryInstallStatus.UNINSTALL_ON_RESTART)]


def test_policies(w):
    def fixing(team):
        return json.dumps({"custom_tags.team": {"type": "fixed", "value": team}})

    id = w.cluster_policies.create(name="team", definition=fixing("data")).policy_id
    cluster = w.clusters.create(cluster_name="governed", num_workers=1, policy_id=id, **SMALL).cluster_id
    assert w.clusters.get(cluster).custom_tags == {"team": "data"}

    w.cluster_policies.edit(id, name="team", definition=fixing("ml"))
    assert json.loads(w.cluster_policies.get(id).definition) == json.loads(fixing("ml"))
    assert id in [each.policy_id for each in w.cluster_policies.list()]
    assert list(w.policy_compliance_for_clusters.get_compliance(cluster).violations) == ["custom_tags.team"]
    family = next(w.policy_families.list())
    assert json.loads(w.policy_families.get(family.policy_family_id).definition)

    w.cluster_policies.delete(id)
    with pytest.raises((errors.NotFound, errors.BadRequest)):
        w.cluster_policies.get(id)


def test_pools(w):
    id = w.instance_pools.create("warm", "m5d.large", min_idle_instances=1).instance_pool_id
    w.instance_pools.edit(id, "warm", "m5d.large", min_idle_instances=0, max_capacity=4)
    pool = w.instance_pools.get(id)
    assert (pool.state, pool.min_idle_instances, pool.max_capacity) == (compute.InstancePoolState.ACTIVE, 0, 4)
    assert [each.instance_pool_id for each in w.instance_pools.list()] == [id]
    w.instance_pools.delete(id)
    assert list(w.instance_pools.list()) == []


def test_jobs(w):
    def tasks(count):
        notebook = jobs.NotebookTask(notebook_path="/Shared/etl")
        return [jobs.Task(task_key=f"t{n:03}", notebook_task=notebook) for n in range(count)]

    schedule = jobs.CronSchedule(quartz_cron_expression="0 0 3 * * ?", timezone_id="UTC")
    id = w.jobs.create(name="nightly", tasks=tasks(150), schedule=schedule).job_id
    settings = w.jobs.get(id).settings
    assert (len(settings.tasks), settings.schedule.pause_status) == (150, jobs.PauseStatus.UNPAUSED)

    w.jobs.reset(id, jobs.JobSettings(name="nightly", tasks=tasks(1)))
    w.jobs.update(id, new_settings=jobs.JobSettings(max_concurrent_runs=2))
    settings = w.jobs.get(id).settings
    assert (len(settings.tasks), settings.schedule, settings.max_concurrent_runs) == (1, None, 2)
    other = w.jobs.create(name="weekly", tasks=tasks(1)).job_id
    assert sorted(each.job_id for each in w.jobs.list(limit=1)) == sorted([id, other])
    assert [each.job_id for each in w.jobs.list(name="weekly")] == [other]

    w.jobs.delete(id)
    with pytest.raises(errors.ResourceDoesNotExist):
        w.jobs.get(id)


def test_files(w):
    w.workspace.mkdirs("/Shared/code")
    w.workspace.upload("/Shared/code/data.bin", b"\x00\xff", format=workspace.ImportFormat.AUTO)
    source = base64.b64encode(b"print(1)").decode()
    w.workspace.import_(
        "/Shared/code/etl", content=source, format=workspace.ImportFormat.SOURCE, language=workspace.Language.PYTHON
    )
    for name, text in [("plain.py", b"pass"), ("marked.py", b"# Databricks notebook source\npass")]:
        w.workspace.upload(f"/Shared/code/{name}", text, format=workspace.ImportFormat.AUTO)

    assert {each.path: each.object_type for each in w.workspace.list("/Shared/code")} == {
        "/Shared/code/data.bin": workspace.ObjectType.FILE,
        "/Shared/code/etl": workspace.ObjectType.NOTEBOOK,
        "/Shared/code/plain.py": workspace.ObjectType.FILE,
        "/Shared/code/marked": workspace.ObjectType.NOTEBOOK,
    }
    assert w.workspace.download("/Shared/code/data.bin").read() == b"\x00\xff"
    assert b"print(1)" in base64.b64decode(w.workspace.export("/Shared/code/etl").content)
    with pytest.raises(errors.ResourceAlreadyExists):
        w.workspace.upload("/Shared/code/data.bin", b"new", format=workspace.ImportFormat.AUTO)

    w.workspace.delete("/Shared/code", recursive=True)
    with pytest.raises(errors.ResourceDoesNotExist):
        w.workspace.get_status("/Shared/code")


def test_identities(w):
    user = w.users.create(user_name="ada@example.com", display_name="Ada")
    robot = w.service_principals.create(display_name="robot")
    group = w.groups.create(display_name="analysts", members=[iam.ComplexValue(value=user.id)])
    add = iam.Patch(op=iam.PatchOp.ADD, path="members", value=[{"value": robot.id}])
    w.groups.patch(group.id, operations=[add], schemas=list(iam.PatchSchema))

    assert {each.value for each in w.groups.get(group.id).members} == {user.id, robot.id}
    assert [each.id for each in w.users.list(filter='userName eq "ada@example.com"')] == [user.id]
    assert {"admins", "users", "analysts"} <= {each.display_name for each in w.groups.list(count=1)}
    assert w.service_principals.get(robot.id).application_id == robot.application_id
    with pytest.raises(errors.ResourceConflict):
        w.users.create(user_name="ada@example.com")

    w.users.delete(user.id)
    with pytest.raises(errors.NotFound):
        w.users.get(user.id)


def test_permissions(w, eventually):
    id = w.clusters.create(cluster_name="shared", num_workers=1, **SMALL).cluster_id
    w.groups.create(display_name="operators")
    restart = iam.PermissionLevel.CAN_RESTART

    def direct():
        entries = w.permissions.get("clusters", id).access_control_list
        levels = [(entry.group_name, level) for entry in entries for level in entry.all_permissions]
        return {group: level.permission_level for group, level in levels if group and not level.inherited}

    grant = iam.AccessControlRequest(group_name="operators", permission_level=restart)
    eventually(lambda: w.permissions.update("clusters", id, access_control_list=[grant]), TOO_NEW)
    assert direct() == {"operators": restart}
    grant = iam.AccessControlRequest(group_name="users", permission_level=restart)
    w.permissions.set("clusters", id, access_control_list=[grant])
    assert direct() == {"users": restart}
    levels = w.permissions.get_permission_levels("clusters", id).permission_levels
    assert restart in [each.permission_level for each in levels]


def test_secrets(w):
    w.secrets.create_scope("keys")
    w.secrets.put_secret("keys", "db", string_value="hunter2")
    w.secrets.put_acl("keys", "users", workspace.AclPermission.READ)

    assert [(each.name, each.backend_type) for each in w.secrets.list_scopes()] == [
        ("keys", workspace.ScopeBackendType.DATABRICKS)
    ]
    assert [each.key for each in w.secrets.list_secrets("keys")] == ["db"]
    assert w.secrets.get_acl("keys", "users").permission == workspace.AclPermission.READ
    with pytest.raises(errors.ResourceAlreadyExists):
        w.secrets.create_scope("keys")

    w.secrets.delete_acl("keys", "users")
    assert "users" not in [each.principal for each in w.secrets.list_acls("keys")]
    w.secrets.delete_secret("keys", "db")
    w.secrets.delete_scope("keys")
    with pytest.raises(errors.ResourceDoesNotExist):
        list(w.secrets.list_secrets("keys"))


def test_tokens(emulator, w, eventually):
    made = w.tokens.create(comment="ci", lifetime_seconds=3600)
    info = made.token_info
    assert info.expiry_time - info.creation_time == 3_600_000
    holder = WorkspaceClient(host=emulator.url, token=made.token_value, auth_type="pat")
    assert info.token_id in [each.token_id for each in holder.tokens.list()]

    robot = w.service_principals.create(display_name="deployer").application_id
    grant = iam.AccessControlRequest(service_principal_name=robot, permission_level=iam.PermissionLevel.CAN_USE)
    eventually(lambda: w.permissions.update("authorization", "tokens", access_control_list=[grant]), TOO_NEW)
    theirs = w.token_management.create_obo_token(robot, comment="theirs", lifetime_seconds=3600).token_info.token_id
    assert w.token_management.get(theirs).token_info.comment == "theirs"
    w.token_management.delete(theirs)
    assert theirs not in [each.token_id for each in w.token_management.list()]

    w.tokens.delete(info.token_id)
    with pytest.raises(errors.PermissionDenied):
        holder.current_user.me()
