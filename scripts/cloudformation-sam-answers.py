"""Records what AWS's own SAM transform makes of templates, for the tests to compare with.

Usage: python scripts/cloudformation-sam-answers.py SOURCE_FOLDER ANSWER_FOLDER
Needs the aws-sam-translator and cfn-lint packages. It makes no AWS call.
"""

import json
import logging
import os
import sys
from pathlib import Path

os.environ.update(AWS_DEFAULT_REGION="eu-west-1", AWS_EC2_METADATA_DISABLED="true")
logging.disable(logging.CRITICAL)

from cfnlint.decode import cfn_yaml
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator

UPLOADED = "s3://uploaded/artifact"


def package(resource: dict, global_code: object) -> None:
    """Stands in for `sam package`, which replaces local paths before the transform runs."""
    kind = str(resource.get("Type")).removeprefix("AWS::Serverless::")
    if kind == resource.get("Type"):
        return
    properties = resource.setdefault("Properties", {})
    if kind == "Function" and properties.get("PackageType") == "Image":
        properties.setdefault("ImageUri", UPLOADED)
    elif kind == "Function" and "InlineCode" not in properties:
        properties.setdefault("CodeUri", global_code or ".")
    for key in ("CodeUri", "DefinitionUri", "ContentUri", "SchemaUri"):
        if isinstance(properties.get(key), str) and not properties[key].startswith("s3://"):
            properties[key] = UPLOADED


def transform(file: Path) -> dict:
    template = json.loads(json.dumps(cfn_yaml.load(str(file)), default=str))
    for resource in template["Resources"].values():
        # This one would be fetched from the Serverless Application Repository.
        if isinstance(resource.get("Properties", {}).get("Location"), dict):
            raise ValueError("it has an application that is not local")
        package(resource, template.get("Globals", {}).get("Function", {}).get("CodeUri"))
    return Translator({}, Parser()).translate(template, {})


def main(source: Path, answers: Path) -> None:
    for file in sorted(source.rglob("*.y*ml")):
        if not file.is_file() or b"AWS::Serverless-2016-10-31" not in file.read_bytes():
            continue
        try:
            answer = transform(file)
        except Exception as error:
            print(f"{file} was refused: {getattr(error, 'causes', error)}", file=sys.stderr)
            continue
        target = answers / f"{file.relative_to(source)}.json"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(json.dumps(answer, separators=(",", ":"), sort_keys=True) + "\n")


main(Path(sys.argv[1]), Path(sys.argv[2]))
