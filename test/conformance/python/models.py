"""Prints, as JSON, the requests that the vendors' Python clients can make, with the fields of each.

A field holds the name of a model, or null where its keys are no field names, as in a scalar or a map.
"""

import dataclasses
import importlib
import inspect
import json
import re
import sys
import typing

from spotinst_sdk2.client import Client
from spotinst_sdk2.models.elastigroup import aws

SERVICES = ["catalog", "compute", "iam", "jobs", "provisioning", "settings", "workspace"]

models = {}


def model_of(hint):
    if typing.get_origin(hint) in (typing.Union, list):
        return model_of(typing.get_args(hint)[0])
    if not dataclasses.is_dataclass(hint):
        return None
    name = f"{hint.__module__.rsplit('.')[-1]}.{hint.__name__}"
    if name not in models:
        models[name] = {}
        hints = typing.get_type_hints(hint)
        sent = re.findall(r'body\["(.+?)"\] = .*?self\.(\w+)', inspect.getsource(hint.as_dict), re.DOTALL)
        models[name] = {key: model_of(hints[field]) for key, field in sent}
    return name


def databricks_route(method):
    source = inspect.getsource(method)
    call = re.search(r'self\._api\.do\(\s*"(\w+)",\s*f?"(.+?)"', source)
    if not call:
        return None
    hints = typing.get_type_hints(method)
    fields = {"body": {}, "query": {}}
    for part, key, value in re.findall(r'(body|query)\["(.+?)"\] = (.+)', source):
        argument = next((word for word in re.findall(r"\w+", value) if word in hints), None)
        fields[part][key] = model_of(hints.get(argument))
    if whole := re.search(r"body = (\w+)\.as_dict\(\)", source):
        fields["body"].update(models[model_of(hints[whole[1]])])
    return {"method": call[1], "path": call[2].replace("self._api.", ""), **fields}


def databricks_routes():
    for service in SERVICES:
        module = importlib.import_module(f"databricks.sdk.service.{service}")
        for name, api in vars(module).items():
            if name.endswith("API"):
                yield from filter(None, map(databricks_route, filter(inspect.isfunction, vars(api).values())))


def spot_model(cls):
    """This client gives the types of its fields in docstrings alone."""
    name = f"spot.{cls.__name__}"
    if name not in models:
        models[name] = {}
        documented = dict(re.findall(r"(\w+) ?: +(?:[lL]ist\[)?(\w+)", cls.__doc__ or ""))
        for field in vars(cls()):
            inner = getattr(aws, documented.get(field, ""), None)
            models[name][Client.underscore_to_camel(Client, field)] = spot_model(inner) if inner else None
    return name


def spot_routes():
    group = {"group": spot_model(aws.Elastigroup)}
    yield {"method": "POST", "path": "/aws/ec2/group", "body": group}
    yield {"method": "PUT", "path": "/aws/ec2/group/{id}", "body": group}
    yield {"method": "PUT", "path": "/aws/ec2/group/{id}/roll", "body": models[spot_model(aws.Roll)]}


json.dump({"routes": [*databricks_routes(), *spot_routes()], "models": models}, sys.stdout)
