from pydantic_ai.messages import ModelResponse, ThinkingPart, ToolCallPart
from pydantic_ai.usage import RequestUsage

from arpent.harvests.agent.transcript import Turn, fitted


def test_reasoning_that_is_sent_back_counts_towards_a_request():
    def size(*thinking):
        parts = [*thinking, ToolCallPart("open_page", {"url": "1"})]
        response = ModelResponse(parts, usage=RequestUsage(output_tokens=400))
        return fitted([Turn(None, [["Find it."]]), Turn(response, [["A page."]])], 5000)[1]

    assert size(ThinkingPart("x" * 2000)) > size() + 2000
    assert size(ThinkingPart("", signature="encrypted")) == size() + 800
