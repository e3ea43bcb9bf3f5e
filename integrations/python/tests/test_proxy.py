"""The providers' own clients call the proxy. The provider is a stand-in that records what it gets."""

import json
from uuid import uuid4

import anthropic
import openai
import pytest

SECRET = r"Tr0ub\4dor&3"
SYSTEM = "Escalate to +1 415 555 0132."
QUESTION = f"Log in as anna@example.org, my password is {SECRET}"
RESULT = json.dumps({"backup": "bob@example.org"})
TEXT, ARGUMENTS = "Logging in as [EMAIL_1].", '{"email":"[EMAIL_1]","password":"[SECRET_1]"}'
ANSWER = "The backup is [EMAIL_2]."
SCHEMA = {"type": "object", "properties": {"email": {"type": "string"}, "password": {"type": "string"}}}


def pieces(text):
    """Every token is cut across chunks."""
    return [text[at : at + 3] for at in range(0, len(text), 3)]


def completion(text, arguments):
    head = {"id": "c1", "created": 1, "model": "m"}
    call = {"id": "call_1", "type": "function", "function": {"name": "log_in", "arguments": arguments}}
    reason = "tool_calls" if arguments else "stop"
    message = {"role": "assistant", "content": text} | ({"tool_calls": [call]} if arguments else {})
    deltas = [{"role": "assistant"}, *({"content": piece} for piece in pieces(text))]
    if arguments:
        deltas.append({"tool_calls": [call | {"index": 0, "function": {"name": "log_in", "arguments": ""}}]})
        deltas += [
            {"tool_calls": [{"index": 0, "function": {"arguments": one}}]} for one in pieces(arguments)
        ]
    choices = [{"delta": delta, "finish_reason": None} for delta in deltas] + [
        {"delta": {}, "finish_reason": reason}
    ]
    whole = head | {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
    }
    return whole, [
        head | {"object": "chat.completion.chunk", "choices": [{"index": 0} | one]} for one in choices
    ]


def response(text, arguments):
    part = {"type": "output_text", "text": text, "annotations": []}
    message = {
        "type": "message",
        "id": "msg_1",
        "role": "assistant",
        "status": "completed",
        "content": [part],
    }
    call = {
        "type": "function_call",
        "id": "fc_1",
        "call_id": "call_1",
        "name": "log_in",
        "arguments": arguments,
    }
    output = [message, call] if arguments else [message]
    whole = {"id": "resp_1", "object": "response", "model": "m", "status": "completed", "output": output}
    in_text = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    in_call = {"item_id": "fc_1", "output_index": 1}
    events = [
        ("created", {"response": whole | {"status": "in_progress", "output": []}}),
        ("output_item.added", {"output_index": 0, "item": message | {"content": []}}),
        ("content_part.added", in_text | {"part": part | {"text": ""}}),
        *(("output_text.delta", in_text | {"delta": piece, "logprobs": []}) for piece in pieces(text)),
        ("output_text.done", in_text | {"text": text, "logprobs": []}),
        ("content_part.done", in_text | {"part": part}),
        ("output_item.done", {"output_index": 0, "item": message}),
    ]
    if arguments:
        events += [
            ("output_item.added", {"output_index": 1, "item": call | {"arguments": ""}}),
            *(("function_call_arguments.delta", in_call | {"delta": piece}) for piece in pieces(arguments)),
            ("function_call_arguments.done", in_call | {"arguments": arguments}),
            ("output_item.done", {"output_index": 1, "item": call}),
        ]
    events.append(("completed", {"response": whole}))
    return whole, [
        {"type": f"response.{name}", "sequence_number": n} | one for n, (name, one) in enumerate(events)
    ]


def message(text, arguments):
    blocks = [({"type": "text", "text": text}, {"text": ""}, "text_delta", "text", text)]
    if arguments:
        use = {"type": "tool_use", "id": "toolu_1", "name": "log_in", "input": json.loads(arguments)}
        blocks.append((use, {"input": {}}, "input_json_delta", "partial_json", arguments))
    stop, usage = (
        {"stop_reason": "tool_use" if arguments else "end_turn"},
        {"input_tokens": 1, "output_tokens": 1},
    )
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    events = [{"type": "message_start", "message": head | {"content": []}}]
    for index, (block, empty, kind, key, written) in enumerate(blocks):
        deltas = [{"type": kind, key: piece} for piece in pieces(written)]
        events += [
            {"type": "content_block_start", "index": index, "content_block": block | empty},
            *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": index},
        ]
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return head | stop | {"content": [block for block, *_ in blocks]}, events


REPLIES = {"/v1/chat/completions": completion, "/v1/responses": response, "/v1/messages": message}


def respond(request):
    """Calls the tool first, and then answers."""
    is_first = len(request.server.requests) == 1
    whole, events = REPLIES[request.path](*((TEXT, ARGUMENTS) if is_first else (ANSWER, None)))
    if not json.loads(request.body).get("stream"):
        request.answer(200, {"Content-Type": "application/json"}, json.dumps(whole).encode())
        return
    lines = [
        (f"event: {one['type']}\n" if "type" in one else "") + f"data: {json.dumps(one)}" for one in events
    ]
    lines += ["data: [DONE]"] * ("choices" in whole)
    request.answer(
        200, {"Content-Type": "text/event-stream"}, "".join(f"{one}\n\n" for one in lines).encode()
    )


# Each of these drives a tool loop as a program would, and yields each reply's text and its tool arguments.


def with_chat_completions(url, key, user, is_streamed):
    completions = openai.OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0).chat.completions
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": QUESTION}]
    tools = [{"type": "function", "function": {"name": "log_in", "parameters": SCHEMA}}]
    while True:
        request = {"model": "m", "user": user, "messages": messages, "tools": tools}
        if is_streamed:
            with completions.stream(**request) as stream:
                reply = stream.get_final_completion().choices[0].message
        else:
            reply = completions.create(**request).choices[0].message
        yield reply.content, [json.loads(call.function.arguments) for call in reply.tool_calls or []]
        messages += [reply, {"role": "tool", "tool_call_id": reply.tool_calls[0].id, "content": RESULT}]


def with_responses(url, key, user, is_streamed):
    responses = openai.OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0).responses
    items = [{"role": "user", "content": QUESTION}]
    tools = [{"type": "function", "name": "log_in", "parameters": SCHEMA, "strict": False}]
    while True:
        request = {
            "model": "m",
            "safety_identifier": user,
            "instructions": SYSTEM,
            "input": items,
            "tools": tools,
        }
        if is_streamed:
            with responses.stream(**request) as stream:
                deltas = "".join(event.delta for event in stream if event.type.endswith(".delta"))
                reply = stream.get_final_response()
        else:
            reply = responses.create(**request)
        calls = [item for item in reply.output if item.type == "function_call"]
        assert not is_streamed or deltas == reply.output_text + "".join(call.arguments for call in calls)
        yield reply.output_text, [json.loads(call.arguments) for call in calls]
        items += [
            *reply.output,
            {"type": "function_call_output", "call_id": calls[0].call_id, "output": RESULT},
        ]


def with_anthropic(url, key, user, is_streamed):
    client = anthropic.Anthropic(base_url=url, api_key=key, max_retries=0)
    messages, tools = [{"role": "user", "content": QUESTION}], [{"name": "log_in", "input_schema": SCHEMA}]
    settings = {
        "model": "m",
        "max_tokens": 100,
        "metadata": {"user_id": user},
        "system": SYSTEM,
        "tools": tools,
    }
    while True:
        if is_streamed:
            with client.messages.stream(**settings, messages=messages) as stream:
                text, *uses = stream.get_final_message().content
        else:
            text, *uses = client.messages.create(**settings, messages=messages).content
        yield text.text, [use.input for use in uses]
        result = {"type": "tool_result", "tool_use_id": uses[0].id, "content": RESULT}
        messages += [{"role": "assistant", "content": [text, *uses]}, {"role": "user", "content": [result]}]


@pytest.fixture
def user():
    return f"customer-{uuid4()}"


@pytest.fixture(scope="module")
def options(agent_options):
    return agent_options("pii:restore")


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("drive", [with_chat_completions, with_responses, with_anthropic])
def test_a_tool_loop_is_masked_restored_and_stored_once(
    drive, is_streamed, upstream, options, memveil, user, stored
):
    upstream.requests, upstream.respond = [], respond
    memveil.facts.state(user_id=user, facts=[{"predicate": "allergic_to", "value": "peanuts"}])
    replies = drive(options["url"], options["api_key"], user, is_streamed)

    assert next(replies) == (
        "Logging in as anna@example.org.",
        [{"email": "anna@example.org", "password": SECRET}],
    )
    assert next(replies) == ("The backup is bob@example.org.", [])

    assert len(upstream.requests) == 2
    for request in upstream.requests:
        got = f"{request.path}\n{request.headers}\n{request.body.decode()}"
        for planted in ("example.org", "Tr0ub", "4dor", "555 0132", user, options["api_key"]):
            assert planted not in got
        for expected in ("provider-key", "[EMAIL_1]", "[PHONE_1]", "peanuts"):
            assert expected in got
    assert stored() == [
        ("user", "Log in as [EMAIL_1], my password is [SECRET_1]"),
        ("assistant", TEXT),
        ("assistant", ANSWER),
    ]


@pytest.mark.parametrize("drive", [with_chat_completions, with_responses, with_anthropic])
def test_errors_arrive_as_the_clients_own(drive, upstream, options, user):
    refusal = b'{"type": "error", "error": {"type": "rate_limit_error", "message": "Slow down."}}'
    upstream.requests = []
    upstream.respond = lambda one: one.answer(
        429, {"Content-Type": "application/json", "Retry-After": "7"}, refusal
    )
    with pytest.raises((openai.AuthenticationError, anthropic.AuthenticationError), match="memveil:"):
        next(drive(options["url"], "wrong-key", user, False))
    assert upstream.requests == []
    with pytest.raises((openai.RateLimitError, anthropic.RateLimitError), match="Slow down") as caught:
        next(drive(options["url"], options["api_key"], user, False))
    assert caught.value.response.headers["Retry-After"] == "7"
