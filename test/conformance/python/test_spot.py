import time

import pytest
from spotinst_sdk2 import SpotinstSession
from spotinst_sdk2.client import SpotinstClientException
from spotinst_sdk2.models.elastigroup import aws


@pytest.fixture(scope="module")
def spot(emulator):
    session = SpotinstSession(base_url=emulator.url, auth_token=emulator.spot_token, account_id=emulator.spot_account)
    return session.client("elastigroup_aws", print_output=False)


def group(name, **more):
    launch = aws.LaunchSpecification(image_id="ami-1", security_group_ids=["sg-1"], monitoring=False, key_pair="ops")
    return aws.Elastigroup(
        name=name,
        region="eu-central-1",
        capacity=aws.Capacity(minimum=0, target=2, maximum=4, unit="instance"),
        strategy=aws.Strategy(risk=100, availability_vs_cost="balanced"),
        compute=aws.Compute(
            product="Linux/UNIX",
            subnet_ids=["subnet-1"],
            instance_types=aws.InstanceTypes(ondemand="m6i.large", spot=["m6i.large"]),
            launch_specification=launch,
        ),
        **more,
    )


def test_group_life(spot):
    off = {"scale_min_capacity": 0, "scale_target_capacity": 0, "scale_max_capacity": 0}
    task = aws.ScheduledTask(task_type="scale", cron_expression="0 20 29 2 *", is_enabled=True, **off)
    id = spot.create_elastigroup(group("batch", scheduling=aws.Scheduling(tasks=[task])))["id"]
    assert spot.get_elastigroup(id)["scheduling"]["tasks"][0].items() >= off.items()
    assert id in [each["id"] for each in spot.get_elastigroups()]

    change = aws.Elastigroup(
        capacity=aws.Capacity(target=1),
        scheduling=aws.Scheduling(tasks=None),
        compute=aws.Compute(launch_specification=aws.LaunchSpecification(key_pair=None)),
    )
    now = spot.update_elastigroup(change, id)
    launch = now["compute"]["launch_specification"]
    assert (now["capacity"]["target"], now["capacity"]["maximum"]) == (1, 4)
    assert (launch["image_id"], launch.get("key_pair")) == ("ami-1", None)
    assert not (now.get("scheduling") or {}).get("tasks")
    with pytest.raises(SpotinstClientException):
        spot.update_elastigroup(aws.Elastigroup(capacity=aws.Capacity(target=9)), id)

    assert spot.delete_elastigroup(id)
    with pytest.raises(SpotinstClientException) as refusal:
        spot.get_elastigroup(id)
    assert "GROUP_DOESNT_EXIST" in refusal.value.message


def test_rolls(spot, eventually):
    id = spot.create_elastigroup(group("web"))["id"]

    def instances():
        found = {each["instance_id"] for each in spot.get_elastigroup_active_instances(id)}
        return None not in found and len(found) == 2 and found

    before = eventually(instances)
    roll = spot.roll_group(id, aws.Roll(batch_size_percentage=50, grace_period=60))["items"][0]
    assert roll["num_of_batches"] == 2
    eventually(lambda: spot.get_all_group_deployment(id)[0]["status"] == "finished")
    assert spot.get_deployment_status(id, roll["id"])[0]["progress"]["value"] == 100
    assert eventually(instances).isdisjoint(before)
    assert all("message" in entry for entry in spot.get_elastilog(id, 0, int(time.time() * 1000)))
