from agents import Agent, ModelResponse, Usage, function_tool, set_tracing_disabled
from agents.models.interface import Model
from agents.testing import assistant_message, function_call
from harness import check

set_tracing_disabled(True)


class Unavailable(Exception):
    status_code = 503


async def drive(code, script):
    class Looping(Model):
        async def get_response(self, system_instructions, input, model_settings, *_, **__):
            assert model_settings.max_tokens == script.case["maxOutputTokens"]
            calls = [function_call(script.tool, {}, call_id=id) for id in await script.reply(Unavailable())]
            usage = Usage(requests=1, input_tokens=1000, output_tokens=100, total_tokens=1100)
            return ModelResponse(output=calls or [assistant_message("Done.")], usage=usage, response_id=None)

        def stream_response(self, *_, **__):
            raise NotImplementedError

    tool = function_tool(lambda: script.search(), name_override=script.tool)
    await code.run(Agent(name="agent", model=Looping(), tools=[tool]), "Go")


check(["openai-agents"], drive)
