import json

import pytest
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service import dashboards, sql


@pytest.fixture(scope="module")
def w(emulator):
    return WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")


def test_alerts(w):
    alert = sql.AlertV2(
        display_name="late",
        query_text="SELECT 1 AS late",
        warehouse_id="1234567890abcdef",
        evaluation=sql.AlertV2Evaluation(
            source=sql.AlertV2OperandColumn(name="late"),
            comparison_operator=sql.ComparisonOperator.GREATER_THAN,
            threshold=sql.AlertV2Operand(value=sql.AlertV2OperandValue(double_value=0)),
        ),
        schedule=sql.CronSchedule(quartz_cron_schedule="0 30 7 * * ?", timezone_id="UTC"),
    )
    made = w.alerts_v2.create_alert(alert)
    assert made.evaluation.state == sql.AlertEvaluationState.UNKNOWN

    alert.display_name = "not in the mask"
    alert.schedule.pause_status = sql.SchedulePauseStatus.PAUSED
    w.alerts_v2.update_alert(made.id, alert, "schedule.pause_status")
    [listed] = w.alerts_v2.list_alerts()
    assert (listed.display_name, listed.schedule.pause_status) == ("late", sql.SchedulePauseStatus.PAUSED)

    w.alerts_v2.trash_alert(made.id)
    assert w.alerts_v2.get_alert(made.id).lifecycle_state == sql.AlertLifecycleState.DELETED

    purged = w.alerts_v2.create_alert(alert)
    w.alerts_v2.trash_alert(purged.id, purge=True)
    with pytest.raises(errors.NotFound):
        w.alerts_v2.get_alert(purged.id)


def test_dashboards(w):
    draft = dashboards.Dashboard(display_name="sales", serialized_dashboard='{"datasets": [{"name": "orders"}]}')
    made = w.lakeview.create(draft, dataset_catalog="main")
    assert json.loads(made.serialized_dashboard)["datasets"] == [{"name": "orders", "catalog": "main"}]
    assert [(each.display_name, each.etag) for each in w.lakeview.list()] == [("sales", None)]

    renamed = dashboards.Dashboard(display_name="revenue", etag=made.etag)
    assert w.lakeview.update(made.dashboard_id, renamed).etag != made.etag
    with pytest.raises(errors.ResourceConflict):
        w.lakeview.update(made.dashboard_id, renamed)

    w.lakeview.publish(made.dashboard_id, embed_credentials=False)
    assert w.lakeview.get_published(made.dashboard_id).display_name == "revenue"
    w.lakeview.unpublish(made.dashboard_id)
    with pytest.raises(errors.NotFound):
        w.lakeview.get_published(made.dashboard_id)

    w.lakeview.trash(made.dashboard_id)
    assert w.lakeview.get(made.dashboard_id).lifecycle_state == dashboards.LifecycleState.TRASHED
