"""Prints, as JSON, the requests that the vendors' Python clients can make, with the fields of each.

A field holds the name of a model or of a list of words, or else null, as for a number or a map.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
import re
import sys
import typing

from databricks.sdk import service
from spotinst_sdk2.client import Client
from spotinst_sdk2.models.elastigroup import aws

models = {}
words = {}


def model_of(hint):
    if typing.get_origin(hint) in (typing.Union, list):
        return model_of(typing.get_args(hint)[0])
    if not (dataclasses.is_dataclass(hint) or isinstance(hint, enum.EnumMeta)):
        return None
    name = f"{hint.__module__.rsplit('.')[-1]}.{hint.__name__}"
    if isinstance(hint, enum.EnumMeta):
        words[name] = [member.value for member in hint]
    elif name not in models:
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
    path = re.sub(r"\{_escape_multi_segment_path_parameter\((\w+)\)\}", r"{\1*}", call[2])
    # The type of an object that has grants may hold a slash too.
    path = path.replace("self._api.", "").replace("{request_object_type}", "{request_object_type*}")
    return {"method": call[1], "path": path, **fields}


def databricks_routes():
    for found in pkgutil.iter_modules(service.__path__):
        module = importlib.import_module(f"{service.__name__}.{found.name}")
        for name, api in vars(module).items():
            if name.endswith("API"):
                yield from filter(None, map(databricks_route, filter(inspect.isfunction, vars(api).values())))


def spot_model(cls):
    """This client gives the types of its fields in docstrings alone, and has no lists of words."""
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


json.dump({"routes": [*databricks_routes(), *spot_routes()], "models": models, "words": words}, sys.stdout)
