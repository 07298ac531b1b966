"""Checks the examples and a real game's requests against the schemas, with another validator."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

PROTOCOL = Path(__file__).parents[1] / "protocol"
EXAMPLES = sorted((PROTOCOL / "examples").iterdir())


def validator(name):
    schema = json.loads((PROTOCOL / "schemas" / f"{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_an_example_request_fits_the_schema_exactly_when_the_daemon_takes_it(path):
    lines = path.read_text().splitlines()
    requests = [
        json.loads(line[2:]) for line in lines if line.startswith("> {") and '"kind"' in line
    ]
    replies = [json.loads(line[2:]) for line in lines if line.startswith("< ")]
    assert requests and replies
    refused = [reply["id"] for reply in replies if "error" in reply and reply["id"] is not None]
    invalid = [each["id"] for each in requests if not validator("request").is_valid(each)]
    assert invalid == refused
    for reply in replies:
        validator("error" if "error" in reply else "answer").validate(reply)


def test_the_simulators_requests_fit_the_schema(tmp_path):
    flags = ["--pilot", "random", "--games", "3", "--log", tmp_path]
    command = [os.environ["DECKPILOT_BINARY"], "goldfish", *flags]
    subprocess.run(command, check=True, capture_output=True)
    entries = [
        json.loads(line) for path in tmp_path.iterdir() for line in path.read_text().splitlines()
    ]
    requests = [entry["request"] for entry in entries if entry["type"] == "decision"]
    assert len(requests) > 50
    for request in requests:
        validator("request").validate(request)
