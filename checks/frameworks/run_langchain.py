from harness import check
from langchain_core.exceptions import ModelRateLimitError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import StructuredTool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


async def drive(code, script):
    class Looping(BaseChatModel):
        @property
        def _llm_type(self):
            return "looping"

        def bind_tools(self, *_, **__):
            return self

        def _generate(self, *_, **__):
            raise NotImplementedError

        async def _agenerate(self, *_, **__):
            ids = await script.reply(ModelRateLimitError("Slow down."))
            reply = AIMessage(
                "" if ids else "Done.",
                tool_calls=[{"id": id, "name": script.tool, "args": {}} for id in ids],
                usage_metadata={"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100},
            )
            return ChatResult(generations=[ChatGeneration(message=reply)])

    model = Looping()
    tools = [StructuredTool.from_function(lambda: script.search(), name=script.tool, description="Searches.")]
    if not script.case.get("graph"):
        return await code.run(model, tools, "Go")

    async def call_model(state):
        return {"messages": [await model.ainvoke(state["messages"])]}

    graph = StateGraph(MessagesState).add_node("model", call_model).add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    await graph.compile().ainvoke({"messages": [("user", "Go")]}, code.GRAPH_CONFIG)


check(["langchain", "langgraph"], drive)
