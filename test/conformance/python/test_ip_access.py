import pytest
from databricks.sdk import AccountClient, WorkspaceClient, errors
from databricks.sdk.service.settings import ListType

# The emulator counts every call as coming from this address.
CALLER = "203.0.113.7"
OFFICE = "198.51.100.0/24"


def workspace(emulator):
    return WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")


def account(emulator):
    return AccountClient(
        host=emulator.url,
        account_id=emulator.account_id,
        client_id=emulator.client_id,
        client_secret=emulator.client_secret,
        auth_type="oauth-m2m",
    )


@pytest.mark.parametrize("client", [workspace, account])
def test_list_life(emulator, client):
    lists = client(emulator).ip_access_lists
    with pytest.raises(errors.InvalidState, match=CALLER):
        lists.create("office", ListType.ALLOW, ip_addresses=[OFFICE])

    made = lists.create("ci", ListType.ALLOW, ip_addresses=[CALLER]).ip_access_list
    assert (made.enabled, made.address_count) == (True, 1)
    lists.update(made.list_id, ip_addresses=[CALLER, OFFICE])
    assert lists.get(made.list_id).ip_access_list.ip_addresses == [CALLER, OFFICE]
    lists.replace(made.list_id, "office", ListType.BLOCK, False, ip_addresses=[OFFICE])
    assert [(each.label, each.list_type, each.enabled) for each in lists.list()] == [("office", ListType.BLOCK, False)]

    lists.delete(made.list_id)
    with pytest.raises(errors.NotFound):
        lists.get(made.list_id)


def test_a_delete_can_shut_out_the_caller(emulator):
    w = workspace(emulator)
    ours = w.ip_access_lists.create("ci", ListType.ALLOW, ip_addresses=[CALLER]).ip_access_list
    w.ip_access_lists.create("office", ListType.ALLOW, ip_addresses=[OFFICE])
    w.workspace_conf.set_status({"enableIpAccessLists": "true"})
    w.ip_access_lists.delete(ours.list_id)
    with pytest.raises(errors.PermissionDenied, match="blocked by Databricks IP ACL"):
        w.current_user.me()
