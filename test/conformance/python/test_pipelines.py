import pytest
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service import pipelines

CODE = [pipelines.PipelineLibrary(notebook=pipelines.NotebookLibrary(path="/etl/load"))]


@pytest.fixture(scope="module")
def w(emulator):
    return WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")


def test_life_of_a_pipeline(w):
    run_as = pipelines.RunAs(user_name="ada@example.com")
    cluster = pipelines.PipelineCluster(label="Default", num_workers=0)
    made = w.pipelines.create(name="orders", libraries=CODE, clusters=[cluster], channel="preview", run_as=run_as)
    read = w.pipelines.get(made.pipeline_id)
    assert read.state == pipelines.PipelineState.IDLE
    assert (read.spec.channel, read.spec.storage) == ("PREVIEW", f"dbfs:/pipelines/{made.pipeline_id}")
    assert (read.spec.clusters[0].label, read.run_as) == ("default", run_as)
    assert [each.name for each in w.pipelines.list_pipelines(filter="name LIKE 'ord%'", max_results=1)] == ["orders"]

    edit = {"name": "orders", "libraries": CODE, "expected_last_modified": read.last_modified}
    w.pipelines.update(made.pipeline_id, parameters={"day": "1"}, **edit)
    assert w.pipelines.get(made.pipeline_id).parameters == {"day": "1"}
    with pytest.raises(errors.ResourceConflict):
        w.pipelines.update(made.pipeline_id, **edit)

    w.pipelines.delete(made.pipeline_id, cascade=False)
    with pytest.raises(errors.NotFound):
        w.pipelines.get(made.pipeline_id)


def test_dry_run_makes_nothing(w):
    tried = w.pipelines.create(name="tried", catalog="Main", schema="sales", libraries=CODE, dry_run=True)
    assert (tried.pipeline_id, tried.effective_settings.catalog) == (None, "main")
    assert list(w.pipelines.list_pipelines(filter="name LIKE 'tried'")) == []


def test_runs(w, eventually):
    id = w.pipelines.create(name="stream", libraries=CODE, continuous=True).pipeline_id
    eventually(lambda: w.pipelines.get(id).state == pipelines.PipelineState.RUNNING)
    with pytest.raises(errors.BadRequest):
        w.pipelines.start_update(id)

    stopped = w.pipelines.stop_and_wait(id)
    assert stopped.latest_updates[0].state == pipelines.UpdateStateInfoState.CANCELED
    assert w.pipelines.start_update(id).update_id == w.pipelines.get(id).latest_updates[0].update_id
