"""Reads AWS CLI operations ("iam get-role") as JSON, and prints what the CLI's own model says of each."""

import json
import re
import sys

from awscli.clidriver import create_clidriver

SCALARS = {"boolean": True, "integer": 1, "long": 1, "float": 1, "double": 1}


def documented(thing):
    return re.findall(r"<code>([^<]+)</code>", thing.documentation or "")


def keys_of(shape):
    # SNS names its attributes only in the documentation, and one of them only where a topic is created.
    if shape.name == "TopicAttributesMap":
        return ["*", *documented(shape), "FifoThroughputScope"]
    if shape.name == "SubscriptionAttributesMap":
        return ["*", *documented(shape)]
    return shape.key.enum or ["*"]


def sample(shape, outer=()):
    """A value with every member that the shape allows. The key * stands for any key."""
    if shape.name in outer:
        return None
    outer = (*outer, shape.name)
    if shape.type_name == "structure":
        return {name: sample(member, outer) for name, member in shape.members.items()}
    if shape.type_name == "list":
        return [sample(shape.member, outer)]
    if shape.type_name == "map":
        return {key: sample(shape.value, outer) for key in keys_of(shape)}
    return SCALARS.get(shape.type_name, "1")


def describe_flag(argument):
    shape = argument.argument_model
    item = getattr(shape, "member", shape)
    # Route 53 Resolver names its filters only where it describes a filter's Name.
    name = getattr(item, "members", {}).get("Name") if argument.name == "filters" else None
    return {
        "required": bool(argument.required),
        "choices": getattr(item, "enum", None) or [],
        "documented": documented(argument) + (documented(name) if name else []),
    }


def describe(commands, operation):
    service, name = operation.split(" ")
    command = commands[service].subcommand_table.get(name) if service in commands else None
    model = getattr(command, "_operation_model", None)
    if model is None:
        return None
    return {
        "flags": {f"--{flag}": describe_flag(argument) for flag, argument in command.arg_table.items()},
        "reply": sample(model.output_shape) if model.output_shape else {},
    }


services = create_clidriver().subcommand_table
json.dump({operation: describe(services, operation) for operation in json.load(sys.stdin)}, sys.stdout)
