import pytest
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service import workspace


@pytest.fixture(scope="module")
def w(emulator):
    return WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")


def test_a_list_shows_when_a_file_was_overwritten(w):
    path = "/Shared/tree/données/a b.py"
    w.workspace.mkdirs("/Shared/tree/données")
    w.workspace.upload(path, b"", format=workspace.ImportFormat.RAW)
    [before] = w.workspace.list("/Shared/tree", recursive=True)
    w.workspace.upload(path, b"pass", format=workspace.ImportFormat.RAW, overwrite=True)
    [after] = w.workspace.list("/Shared/tree", recursive=True)

    assert (after.path, after.object_id, after.size) == (path, before.object_id, 4)
    assert after.modified_at > before.modified_at

    with pytest.raises(errors.DatabricksError, match="not empty"):
        w.workspace.delete("/Shared/tree/données")
    for each in [path, "/Shared/tree/données", "/Shared/tree"]:
        w.workspace.delete(each)
