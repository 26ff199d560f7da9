"""Makes the calls of discover.sh in one process, and saves each reply as the AWS CLI and that script would have.

The script chooses the calls, and what to mask. This hands back any call that it is not sure to make as the CLI would.
"""

from __future__ import annotations

import base64
import functools
import hashlib
import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path

# botocore drops the members of a reply that its models lack, and ACK would erase those settings.
OLDEST_BOTOCORE = "1.43.107"

try:
    import botocore.session
    import jmespath
    from botocore import xform_name
    from botocore.client import BaseClient
    from botocore.config import Config
    from botocore.exceptions import ClientError
    from botocore.model import OperationModel, Shape
    from botocore.utils import parse_timestamp
except ImportError:
    botocore = None


# ---- From the CLI's words to a request ----


class NotUnderstood(Exception):
    """The CLI may read these words in a way that this does not."""


def parameters_of(operation: OperationModel, words: list[str]) -> dict[str, object]:
    members = operation.input_shape.members if operation.input_shape else {}
    names = {"--" + xform_name(name, "-"): name for name in members if name != "MaxItems"}
    given: list[tuple[str, list[str]]] = []
    for word in words:
        flag, equals, value = word.partition("=")
        if flag in names:
            given.append((names[flag], [value] if equals else []))
        elif given and not word.startswith("-"):
            given[-1][1].append(word)
        else:
            raise NotUnderstood
    return {name: value_of(members[name], values) for name, values in given}


def value_of(shape: Shape, words: list[str]) -> object:
    kind = shape.type_name
    if kind == "boolean" and not words:
        return True
    if kind in ("list", "structure") and len(words) == 1 and words[0].lstrip().startswith(("[", "{")):
        return json.loads(words[0])
    if kind == "list" and words:
        return [value_of(shape.member, [word]) for word in words]
    if len(words) != 1:
        raise NotUnderstood
    if kind == "structure":
        return shorthand(shape, words[0])
    if kind in ("integer", "long"):
        return int(words[0])
    if kind == "string":
        return words[0]
    raise NotUnderstood


def shorthand(shape: Shape, text: str) -> dict[str, object]:
    """The plainest form of the CLI's shorthand: Name=vpc-id,Values=a,b."""
    pairs = [re.fullmatch(r"(\w+)=([\w./:*-]+(?:,[\w./:*-]+)*)", pair) for pair in re.split(r",(?=\w+=)", text)]
    if not all(pair and pair[1] in shape.members for pair in pairs) or len({pair[1] for pair in pairs}) < len(pairs):
        raise NotUnderstood
    return {pair[1]: value_of(shape.members[pair[1]], pair[2].split(",")) for pair in pairs}


# ---- AWS ----


class Aws:
    def __init__(self, profile: str, jobs: int) -> None:
        # Of these two, the CLI prefers the first and botocore the second.
        if "AWS_PROFILE" in os.environ:
            os.environ.pop("AWS_DEFAULT_PROFILE", None)
        self.session = botocore.session.Session(profile=profile or None)
        self.config = Config(
            max_pool_connections=jobs,
            # As the CLI has it.
            s3={"us_east_1_regional_endpoint": "regional"},
            # CloudTrail shows it. botocore would build its own anew, twice for each call.
            user_agent="ack-adopt-discover",
        )
        self.session.get_component("response_parser_factory").set_parser_defaults(
            timestamp_parser=lambda value: parse_timestamp(value).isoformat(), blob_parser=lambda value: value
        )
        self.session.register("needs-retry", say_if_throttled)
        self.clients: dict[tuple[str, str], BaseClient] = {}
        self.lock = threading.Lock()

    def client(self, service: str, region: str) -> BaseClient:
        """All jobs share it, so all slow down when AWS throttles one."""
        with self.lock:
            if (service, region) not in self.clients:
                name = "s3" if service == "s3api" else service
                self.clients[service, region] = self.session.create_client(name, region or None, config=self.config)
            return self.clients[service, region]

    def reply_to(self, region: str, args: list[str]) -> dict[str, object]:
        client, method = self.client(args[0], region), args[1].replace("-", "_")
        operation = client.meta.service_model.operation_model(client.meta.method_to_api_mapping[method])
        parameters = parameters_of(operation, args[2:])
        if client.can_paginate(method) and parameters.keys().isdisjoint(self.paging_parameters(operation)):
            paging = {"PageSize": 1000} if args[:2] == ["sqs", "list-queues"] else {}
            reply = client.get_paginator(method).paginate(**parameters, PaginationConfig=paging).build_full_result()
        else:
            reply = getattr(client, method)(**parameters)
        reply.pop("ResponseMetadata", None)
        return reply

    def paging_parameters(self, operation: OperationModel) -> list[str]:
        """A call that gives one of these asks for a single page."""
        paginator = self.session.get_paginator_model(operation.service_model.service_name).get_paginator(operation.name)
        tokens = paginator["input_token"]
        return [*(tokens if isinstance(tokens, list) else [tokens]), paginator.get("limit_key", "")]


def say_if_throttled(response: tuple[object, dict] | None, operation: OperationModel, **_: object) -> None:
    code = response[1].get("Error", {}).get("Code") if response else None
    if re.search("Throttl|TooManyRequests|RequestLimitExceeded|SlowDown", code or ""):
        say_once(f"AWS is throttling {operation.service_model.service_name}, so its calls slow down.")


@functools.lru_cache(maxsize=None)
def say_once(message: str) -> None:
    sys.stderr.write(("\r\033[K" if sys.stderr.isatty() else "") + message + "\n")


# ---- Keeping secrets out of the folder ----

LINE = re.compile(r'( *)(("(?:[^"\\]|\\.)*"): |)(.*[^,])(,?)')


def redact(text: str, hidden: str, digested: str) -> Iterator[str]:
    """The script's `redact`, line for line."""
    hidden, digested = hidden.lower(), digested.lower()
    block_action = block_indent = parent = ""
    in_secret_pair = False
    for line in text.split("\n"):
        indent, label, name, value, comma = LINE.fullmatch(line).groups("")
        name = name.lower()

        action = block_action
        if name and (name in hidden or f"{parent}.{name[1:]}" in hidden):
            action = "hide"
        elif in_secret_pair and name.endswith('value"'):
            action = "hide"
        elif not action and name and name in digested:
            action = "digest"

        if value in ("{", "["):
            parent = name[:-1]
            if not block_action:
                block_action, block_indent = action, indent
        elif value in ("}", "]"):
            in_secret_pair = False
            if indent == block_indent:
                block_action = ""
        elif value not in ("{}", "[]", "null"):
            is_string = value.startswith('"')
            in_secret_pair = in_secret_pair or (is_string and value != '""' and value.lower() in hidden)
            if action == "hide":
                value = '"****"'
            elif action == "digest":
                value = f'"sha256:{sha256(json.loads(value) if is_string else value)}"'
        yield indent + label + value + comma


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def json_of(value: object, indent: int | None = None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False, default=lambda blob: base64.b64encode(blob).decode())


# ---- Calls ----


class Calls:
    def __init__(self, aws: Aws, folder: Path, work: Path) -> None:
        self.aws, self.folder, self.work = aws, folder, work
        self.outcomes: dict[str, Future[str]] = {}

    def make(self, region: str, query: str, hidden: str, digested: str, *args: str) -> str:
        """Gives `OUTCOME NAME [CODE]`. A call is made once, and only the first to ask for it learns an error's code."""
        name = "-".join([*args[:2], sha256("\n".join([region, *args, ""]))[:20]])
        own: Future[str] = Future()
        first = self.outcomes.setdefault(name, own)
        if first is not own:
            return f"{first.result()} {name}"
        try:
            code = self.save(name, region, list(args), query, hidden, digested)
            own.set_result("failed" if code else "answered")
        except Exception as error:
            # Its message may quote a reply.
            say_once(f"The AWS CLI makes some calls of {args[0]} {args[1]} instead ({type(error).__name__}).")
            code = ""
            own.set_result("declined")
        return f"{own.result()} {name} {code}"

    def save(self, name: str, region: str, args: list[str], query: str, hidden: str, digested: str) -> str:
        saved, scratch = self.folder / "calls" / f"{name}.json", self.work / f"{name}.json"
        recipe = sha256(f"{query}{hidden}/{digested}\n")[:12]
        head = f'{{"region": {json_of(region)}, "args": {json_of(args)}, "recipe": "{recipe}",\n'
        if saved.exists() and saved.read_bytes().startswith(f'{head}"answer":\n'.encode()):
            return ""
        try:
            answer = json_of(jmespath.search(query, self.aws.reply_to(region, args)), indent=4)
            if hidden or digested:
                answer = "\n".join(redact(answer, hidden, digested))
            code, rest = "", f'"answer":\n{answer}\n}}\n'
        except ClientError as error:
            code = error.response.get("Error", {}).get("Code") or ""
            if not re.fullmatch("[A-Za-z0-9._-]+", code):
                raise
            rest = f'"error": "{code}"}}\n'
        scratch.write_bytes((head + rest).encode())
        scratch.replace(saved)
        return code


# ---- Serving the script ----


def serve(calls: Calls, asks: int, replies: int) -> None:
    """One job's requests. Each is a count of words and then the words, all ended by NUL."""
    words = words_in(asks)
    try:
        for count in words:
            os.write(replies, f"{calls.make(*[next(words) for _ in range(int(count))])}\n".encode())
    finally:
        # The job then turns to the CLI, and does not wait for ever.
        os.close(asks)
        os.close(replies)


def words_in(pipe: int) -> Iterator[str]:
    rest = b""
    while True:
        *words, rest = (rest + os.read(pipe, 65536)).split(b"\0")
        yield from (word.decode() for word in words)


def named_pipe(path: Path) -> int:
    os.mkfifo(path)
    return os.open(path, os.O_RDWR)


def start(folder: str, work: str, jobs: str, account: str, region: str, profile: str) -> str:
    """Gives `ready`, or why not."""
    if os.name != "posix":
        return "it needs named pipes, which Python lacks on Windows"
    if not botocore or numbers_in(botocore.__version__) < numbers_in(OLDEST_BOTOCORE):
        return f"it needs botocore {OLDEST_BOTOCORE} or later: {sys.executable} -m pip install --upgrade botocore"
    try:
        aws = Aws(profile, int(jobs))
        signed_in = aws.reply_to(region, ["sts", "get-caller-identity"])["Account"]
    except Exception as error:
        return f"botocore could not sign in ({type(error).__name__})"
    if signed_in != account:
        return f"botocore signs in to the account {signed_in}, and the AWS CLI to {account}"

    calls = Calls(aws, Path(folder), Path(work))
    for job in range(int(jobs)):
        pipes = [named_pipe(Path(work, f"{end}.{job}")) for end in ("asks", "replies")]
        threading.Thread(target=serve, args=(calls, *pipes), daemon=True).start()
    return "ready"


def numbers_in(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def end_with_the_script() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    watcher = threading.Thread(target=end_with_the_script, daemon=True)
    watcher.start()
    print(start(*sys.argv[1:]), flush=True)
    watcher.join()
