import pytest
from databricks.sdk import AccountClient, errors
from databricks.sdk.common.types.fieldmask import FieldMask
from databricks.sdk.service import settings

State = settings.NccPrivateEndpointRulePrivateLinkConnectionState
Mode = settings.EgressNetworkPolicyNetworkAccessPolicyRestrictionMode


@pytest.fixture(scope="module")
def a(emulator):
    return AccountClient(
        host=emulator.url,
        account_id=emulator.account_id,
        client_id=emulator.client_id,
        client_secret=emulator.client_secret,
        auth_type="oauth-m2m",
    )


def test_config_and_rule_life(a, eventually):
    api = a.network_connectivity
    made = api.create_network_connectivity_configuration(
        settings.CreateNetworkConnectivityConfiguration(name="europe", region="eu-west-1")
    )
    id = made.network_connectivity_config_id
    api.update_network_connectivity_config(id, settings.NetworkConnectivityConfiguration(name="ireland"), FieldMask(["name"]))
    assert [config.name for config in api.list_network_connectivity_configurations()] == ["ireland"]

    rule = api.create_private_endpoint_rule(
        id, settings.CreatePrivateEndpointRule(endpoint_service="com.amazonaws.vpce.a", domain_names=["a.example.com"])
    )
    eventually(lambda: api.get_private_endpoint_rule(id, rule.rule_id).connection_state == State.PENDING)
    change = settings.UpdatePrivateEndpointRule(domain_names=["b.example.com"])
    api.update_private_endpoint_rule(id, rule.rule_id, change, "domain_names")
    assert [each.domain_names for each in api.list_private_endpoint_rules(id)] == [["b.example.com"]]
    with pytest.raises(errors.BadRequest, match="private endpoint rules"):
        api.delete_network_connectivity_configuration(id)

    assert api.delete_private_endpoint_rule(id, rule.rule_id).rule_id == rule.rule_id
    eventually(lambda: api.delete_network_connectivity_configuration(id) or True, retry_when=errors.BadRequest)
    with pytest.raises(errors.NotFound):
        api.get_network_connectivity_configuration(id)


def test_policy_life(a):
    def policy(mode):
        access = settings.EgressNetworkPolicyNetworkAccessPolicy(restriction_mode=mode)
        return settings.AccountNetworkPolicy(
            network_policy_id="strict", egress=settings.NetworkPolicyEgress(network_access=access)
        )

    def bind(policy_id):
        option = settings.WorkspaceNetworkOption(network_policy_id=policy_id, workspace_id=workspace)
        options.update_workspace_network_option_rpc(workspace, option)

    api, options = a.network_policies, a.workspace_network_configuration
    workspace = a.workspaces.list()[0].workspace_id
    api.create_network_policy_rpc(policy(Mode.FULL_ACCESS))
    api.update_network_policy_rpc("strict", policy(Mode.RESTRICTED_ACCESS))
    assert api.get_network_policy_rpc("strict").egress.network_access.restriction_mode == Mode.RESTRICTED_ACCESS

    bind("strict")
    assert options.get_workspace_network_option_rpc(workspace).network_policy_id == "strict"
    with pytest.raises(errors.BadRequest):
        api.delete_network_policy_rpc("strict")
    bind("default-policy")
    api.delete_network_policy_rpc("strict")
    assert [each.network_policy_id for each in api.list_network_policies_rpc()] == ["default-policy"]
