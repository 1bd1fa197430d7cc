import pytest
from databricks.sdk import AccountClient, WorkspaceClient, errors
from databricks.sdk.service import iam, oauth2

PROFILE = "arn:aws:iam::123456789012:instance-profile/etl"
ROLE = "arn:aws:iam::123456789012:role/etl"
USER = "roles/servicePrincipal.user"


def account_as(emulator, client_id, client_secret):
    return AccountClient(
        host=emulator.url,
        account_id=emulator.account_id,
        client_id=client_id,
        client_secret=client_secret,
        auth_type="oauth-m2m",
    )


@pytest.fixture(scope="module")
def a(emulator):
    return account_as(emulator, emulator.client_id, emulator.client_secret)


@pytest.fixture(scope="module")
def w(emulator):
    return WorkspaceClient(host=emulator.url, token=emulator.token, auth_type="pat")


def test_instance_profile_life(w):
    w.instance_profiles.add(PROFILE, skip_validation=True)
    w.instance_profiles.edit(PROFILE, iam_role_arn=ROLE)
    assert [(each.instance_profile_arn, each.iam_role_arn) for each in w.instance_profiles.list()] == [(PROFILE, ROLE)]
    w.instance_profiles.remove(PROFILE)
    assert list(w.instance_profiles.list()) == []


def test_a_rule_set_is_shared_with_workspaces_and_refuses_a_stale_etag(a, w, emulator):
    robot = a.service_principals.create(display_name="ruled")
    a.groups.create(display_name="data")
    name = f"accounts/{emulator.account_id}/servicePrincipals/{robot.application_id}/ruleSets/default"
    rules = [iam.GrantRule(role=USER, principals=["groups/data"])]
    update = iam.RuleSetUpdateRequest(name=name, etag=a.access_control.get_rule_set(name, "").etag, grant_rules=rules)

    written = a.access_control.update_rule_set(name, update)

    assert w.account_access_control_proxy.get_rule_set(name, written.etag).grant_rules == rules
    with pytest.raises(errors.ResourceConflict):
        w.account_access_control_proxy.update_rule_set(name, update)


def test_a_secret_signs_in_with_the_roles_of_its_principal(a, emulator):
    robot = a.service_principals.create(display_name="signing", roles=[iam.ComplexValue(value="account_admin")])
    made = a.service_principal_secrets.create(robot.id, lifetime="3600s")

    listed = account_as(emulator, robot.application_id, made.secret).service_principal_secrets.list(robot.id)

    assert [(each.id, each.expire_time) for each in listed] == [(made.id, made.expire_time)]
    a.service_principal_secrets.delete(robot.id, made.id)
    assert list(a.service_principal_secrets.list(robot.id)) == []


def test_federation_policy_life(a):
    robot = int(a.service_principals.create(display_name="federated").id)
    policies = a.service_principal_federation_policy
    oidc = oauth2.OidcFederationPolicy(issuer="https://ci.example.com", subject="main")
    policies.create(robot, oauth2.FederationPolicy(oidc_policy=oidc), policy_id="ci/main")

    policies.update(robot, "ci/main", oauth2.FederationPolicy(description="Deploys"), update_mask="description")

    [policy] = policies.list(robot)
    assert (policy.service_principal_id, policy.description, policy.oidc_policy) == (robot, "Deploys", oidc)
    policies.delete(robot, "ci/main")
    with pytest.raises(errors.NotFound):
        policies.get(robot, "ci/main")
