from decimal import Decimal

from harness import check
from pydantic_ai import Agent, ModelResponse, RequestUsage, TextPart, Tool, ToolCallPart
from pydantic_ai.exceptions import ModelConnectionError
from pydantic_ai.models.function import FunctionModel


async def drive(code, script):
    async def looping(messages, info):
        assert info.model_settings["max_tokens"] == script.case["maxOutputTokens"]
        ids = await script.reply(ModelConnectionError("looping", "The connection was lost."))
        calls = [ToolCallPart(script.tool, {}, tool_call_id=id) for id in ids]
        usage = RequestUsage(input_tokens=1000, output_tokens=100, cost=Decimal("0.10"))
        return ModelResponse(parts=calls or [TextPart("Done.")], usage=usage)

    tool = Tool(lambda: script.search(), name=script.tool, takes_ctx=False)
    await code.run(Agent(FunctionModel(looping), tools=[tool]), "Go")


check(["pydantic-ai-slim"], drive)
