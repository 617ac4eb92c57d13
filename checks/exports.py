"""Has readers that Loopscope did not write check its exports. From the project's root:

    npm run build
    python3 -m venv /tmp/loopscope-checks
    /tmp/loopscope-checks/bin/pip install atif opentelemetry-proto jsonschema
    /tmp/loopscope-checks/bin/python checks/exports.py [TRACE_FILE_OR_FOLDER ...]

It checks simulated runs and an awkward trace of its own, and any traces that it is given.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from atif import Trajectory
from google.protobuf.json_format import ParseDict
from jsonschema import Draft202012Validator
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

ROOT = Path(__file__).resolve().parent.parent
SCENARIOS = """endless-research false-done handoff-bounce parallel-burst out-of-phase outage lost-reply
    fix-the-tests flaky-network""".split()


def loopscope(*args):
    command = ["node", ROOT / "dist/node/cli/main.js", *args]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def awkward_trace():
    """It has no times, reused ids, arguments that are no object, half a character and a sub-agent."""
    calls = [{"tool_call_id": "", "function_name": "run", "arguments": args} for args in ("{oops", None, [1])]
    step = {"source": "agent", "tool_calls": calls, "observation": {"results": [{"content": "cut \ud83d"}]}}
    inner = {"trajectory_id": "inner", "steps": [step]}
    return {"schema_version": "ATIF-v1.8", "steps": [step, step], "subagent_trajectories": [inner]}


def check_loopscope(text):
    schema = json.loads((ROOT / "public/schema/loopscope-1.json").read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(schema)
    file = json.loads(text)
    Draft202012Validator(schema).validate(file)
    return len(file["runs"])


def check_atif(text):
    lines = text.rstrip("\n").split("\n")
    for line in lines:
        root = Trajectory.model_validate_json(line)
        steps = [step for one in [root, *(root.subagent_trajectories or [])] for step in one.steps]
        ids = [call.tool_call_id for step in steps for call in step.tool_calls or []]
        assert all(ids) and len(set(ids)) == len(ids), f"{root.session_id} reuses a call id"
    return len(lines)


def check_otlp(text):
    request = json.loads(text)
    ParseDict(request, ExportTraceServiceRequest())
    # The protobuf reader takes ids for base64 and allows the names of enums, and OTLP/JSON does neither.
    spans = [span for one in request["resourceSpans"] for scope in one["scopeSpans"] for span in scope["spans"]]
    ids = {(span["traceId"], span["spanId"]) for span in spans}
    assert len(ids) == len(spans), "two spans share an id"
    for span in spans:
        assert re.fullmatch("[0-9a-f]{32} [0-9a-f]{16}", f"{span['traceId']} {span['spanId']}"), span
        assert (span["traceId"], span.get("parentSpanId", span["spanId"])) in ids, span
        assert span["kind"] in (1, 3) and span.get("status", {}).get("code", 0) in (0, 1, 2), span
        assert 0 < int(span["startTimeUnixNano"]) <= int(span["endTimeUnixNano"]), span
    return sum("parentSpanId" not in span for span in spans)


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "awkward.json").write_text(json.dumps(awkward_trace()))
        for scenario in SCENARIOS:
            for policy in ("balanced", "classic"):
                loopscope("run", scenario, "--policy", policy, "--out", f"{folder}/{scenario}-{policy}.json")

        for name, check in (("loopscope", check_loopscope), ("atif", check_atif), ("otlp", check_otlp)):
            for options in ([], ["--without-content"]):
                runs = check(loopscope("convert", folder, *sys.argv[1:], "--to", name, *options))
                assert runs > 2 * len(SCENARIOS), f"{name} lost runs"
                print(f"{' '.join([name, *options])}: {runs} runs accepted")


if __name__ == "__main__":
    main()
