"""Runs the cases that main.js sends, each through a framework's `drive`, and compares the counts."""

import asyncio
import json
import sys
from importlib.metadata import version
from types import ModuleType


class Script:
    """A looping model and its tool, apart from any framework."""

    def __init__(self, case):
        self.case = case
        self.tool = case.get("tool", "search")
        self.model_calls = 0
        self.tool_calls = 0

    async def reply(self, passing_fault):
        """The ids of the tool calls to make. There are none in an answer."""
        self.model_calls += 1
        if self.case.get("fails"):
            raise passing_fault
        if self.case.get("hangs"):
            await asyncio.sleep(30)
        if self.model_calls == self.case.get("answerAt"):
            return []
        return [f"call-{self.model_calls}-{place}" for place in range(self.case.get("perReply", 1))]

    def search(self):
        self.tool_calls += 1
        return "Nothing new."


def check(packages, drive):
    print(", ".join(f"{package} {version(package)}" for package in packages))
    failures = 0
    for case in json.load(sys.stdin):
        code = ModuleType("policy")
        exec(case["code"], code.__dict__)
        script = Script(case)
        try:
            asyncio.run(drive(code, script))
            ending = "an answer"
        except Exception as error:
            ending = f"{type(error).__name__}: {str(error)[:60]!r}"
        counts = [script.model_calls, script.tool_calls]
        passed = counts == case["expected"] and (ending == "an answer") == ("answerAt" in case)
        failures += not passed
        print(f"  {'ok    ' if passed else 'FAILED'} {case['name']}: {counts[0]} model, {counts[1]} tool calls, {ending}")
    sys.exit(1 if failures else 0)
