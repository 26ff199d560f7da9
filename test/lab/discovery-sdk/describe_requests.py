"""Reads calls as JSON, and prints the request that the AWS CLI (`cli`) or discover.py (`sdk`) would make of each."""

import json
import runpy
import sys


def members_of(shape, path="", outer=()):
    if shape is None or shape.name in outer:
        return []
    inner = {"structure": lambda: shape.members, "list": lambda: {"*": shape.member}, "map": lambda: {"*": shape.value}}
    members = inner.get(shape.type_name, dict)()
    return [path] + [one for name in members for one in members_of(members[name], f"{path}.{name}", (*outer, shape.name))]


def described(session, operation, parameters, is_paged):
    model = operation.service_model
    paginator = session.get_paginator_model(model.service_name).get_paginator(operation.name) if is_paged else None
    request = {"service": model.service_id, "operation": operation.name, "parameters": parameters, "paginator": paginator}
    return {"request": request, "members": members_of(operation.output_shape)}


def by_cli(calls):
    from awscli import clidriver
    from awscli.botocore import xform_name

    driver, found = clidriver.create_clidriver(), []

    def record(_, service, name, parameters, options):
        client = clients.get(service) or clients.setdefault(service, driver.session.create_client(service))
        is_paged = options.paginate and client.can_paginate(xform_name(name))
        found.append(described(driver.session, client.meta.service_model.operation_model(name), parameters, is_paged))
        return 0

    clients = {}
    clidriver.CLIOperationCaller.invoke = record
    for call in calls:
        if driver.main(call) != 0:
            sys.exit(f"The CLI refuses {call}")
    return found


def by_sdk(calls, program):
    from botocore.client import BaseClient
    from botocore.paginate import PageIterator

    module = runpy.run_path(program)
    aws, found = module["Aws"]("", 1), []

    def record(client, name, parameters, is_paged=False):
        found.append(described(aws.session, client.meta.service_model.operation_model(name), parameters, is_paged))
        return {}

    def record_pages(pages):
        client = pages._method.__self__
        return record(client, client.meta.method_to_api_mapping[pages._method.__name__], pages._op_kwargs, True)

    BaseClient._make_api_call, PageIterator.build_full_result = record, record_pages
    for call in calls:
        try:
            aws.reply_to("us-east-1", call)
        except module["NotUnderstood"]:
            found.append({"request": "left to the CLI", "members": []})
    return found


given = json.load(sys.stdin)
json.dump(by_cli(given) if sys.argv[1] == "cli" else by_sdk(given, sys.argv[2]), sys.stdout)
