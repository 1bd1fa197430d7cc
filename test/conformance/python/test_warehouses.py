import pytest
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service import sql


@pytest.fixture(scope="module")
def w(emulator):
    return WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")


def test_a_warehouse_lives_and_is_deleted(w, eventually):
    tags = sql.EndpointTags(custom_tags=[sql.EndpointTagPair(key="team", value="data")])
    made = w.warehouses.create_and_wait(
        name="reports", cluster_size="Small", max_num_clusters=2, auto_stop_mins=0, tags=tags
    )
    assert (made.state, made.auto_stop_mins, made.tags) == (sql.State.RUNNING, 0, tags)
    assert made.odbc_params.path == f"/sql/1.0/warehouses/{made.id}"
    assert [each.as_dict() for each in w.warehouses.list(page_size=1)] == [made.as_dict()]

    assert w.warehouses.stop_and_wait(made.id).num_clusters == 0
    # The client's own edit waits for RUNNING, as an edit starts a stopped warehouse.
    edited = w.warehouses.edit_and_wait(made.id, cluster_size="Large")
    assert (edited.cluster_size, edited.max_num_clusters) == ("Large", 2)
    assert w.warehouses.start_and_wait(made.id).health.status == sql.Status.HEALTHY

    w.warehouses.delete(made.id)
    eventually(lambda: w.warehouses.get(made.id).state == sql.State.DELETED)


def test_refusals_are_the_clients_errors(w):
    with pytest.raises(errors.InvalidParameterValue, match="max_num_clusters"):
        w.warehouses.create(name="unbounded", cluster_size="Small")
    with pytest.raises(errors.NotFound):
        w.warehouses.get("0123456789abcdef")
