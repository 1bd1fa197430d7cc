import pytest
from databricks.sdk import AccountClient, WorkspaceClient, errors
from databricks.sdk.service import settings


@pytest.fixture(scope="module")
def oauth(emulator):
    return {
        "host": emulator.url,
        "client_id": emulator.client_id,
        "client_secret": emulator.client_secret,
        "auth_type": "oauth-m2m",
    }


@pytest.fixture(scope="module")
def w(oauth):
    return WorkspaceClient(**oauth)


def etag_in(refusal, call):
    with pytest.raises(refusal) as raised:
        call()
    return raised.value.get_error_details().error_info.metadata["etag"]


def test_conf(w):
    assert w.workspace_conf.get_status("maxTokenLifetimeDays") == {"maxTokenLifetimeDays": None}
    w.workspace_conf.set_status({"maxTokenLifetimeDays": "90"})
    assert w.workspace_conf.get_status("maxTokenLifetimeDays") == {"maxTokenLifetimeDays": "90"}
    with pytest.raises(errors.BadRequest, match="Invalid keys"):
        w.workspace_conf.get_status("enableMagic")


def test_tokens_are_switched_off_and_on(emulator, w):
    by_token = WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")
    w.workspace_conf.set_status({"enableTokensConfig": "false"})
    with pytest.raises(errors.PermissionDenied):
        by_token.current_user.me()
    w.workspace_conf.set_status({"enableTokensConfig": "true"})
    assert "@" in by_token.current_user.me().user_name


def test_life_of_a_typed_setting(w):
    api = w.settings.default_namespace
    first = etag_in(errors.NotFound, api.get)
    setting = settings.DefaultNamespaceSetting(namespace=settings.StringMessage("sales"), etag=first)
    written = api.update(True, setting, "namespace.value")
    assert api.get(etag=written.etag).namespace.value == "sales"
    assert etag_in(errors.ResourceConflict, lambda: api.delete(etag=first)) == written.etag
    assert api.delete(etag=written.etag).etag == etag_in(errors.NotFound, api.get)


def test_account_setting(emulator, oauth):
    api = AccountClient(account_id=emulator.account_id, **oauth).settings.disable_legacy_features
    setting = settings.DisableLegacyFeatures(settings.BooleanMessage(True), etag=etag_in(errors.NotFound, api.get))
    api.update(True, setting, "disable_legacy_features.value")
    assert api.get().disable_legacy_features.value is True
