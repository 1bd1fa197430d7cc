import io

import pytest
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service import catalog, files

LIBS = "/Volumes/main/default/libs"


def test_files(emulator):
    w = WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")
    w.volumes.create("main", "default", "libs", catalog.VolumeType.MANAGED)
    # The client's own `files` adds multipart uploads, which the library does not use.
    api = files.FilesAPI(w.api_client)
    path = f"{LIBS}/wheels/etl #1.whl"

    api.upload(path, io.BytesIO(b"\x00\xff"), overwrite=False)
    with pytest.raises(errors.AlreadyExists):
        api.upload(path, io.BytesIO(b"other"), overwrite=False)
    assert int(api.get_metadata(path).content_length) == 2
    assert api.download(path).contents.read() == b"\x00\xff"
    assert [each.name for each in api.list_directory_contents(f"{LIBS}/wheels")] == ["etl #1.whl"]
    with pytest.raises(errors.BadRequest):
        api.delete_directory(f"{LIBS}/wheels")

    api.delete(path)
    with pytest.raises(errors.NotFound):
        api.get_metadata(path)
