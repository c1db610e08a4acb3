"""The API's OpenAPI document, made from the same tables as its checks."""

from typing import Any

from qingtian_adapters.schema import Schema, input_schema, schema_of
from qingtian_core import Answer, Comparison, Problem, Shown, Status, Verification, arguments
from qingtian_core.arguments import Parameter
from qingtian_core.version import __version__

OPERATIONS: dict[str, tuple[tuple[Parameter, ...], type[Answer | Verification | Comparison], str]] = {
    "query": (arguments.QUERY, Answer, "Quote the records of a time or a topic."),
    "search": (arguments.SEARCH, Answer, "The same, with no fallback and nothing related."),
    "verify": (arguments.VERIFY, Verification, "Say which phrases the records mention."),
    "compare": (arguments.COMPARE, Comparison, "Compare two days or two sources."),
}
_TURNED_AWAY = {
    "401": "No valid token.",
    "403": "A foreign Origin, or an operation that the token may not use.",
    "408": "The body did not arrive in time.",
    "413": "The body is too large.",
    "421": "A foreign Host.",
    "429": "Too many calls.",
}


def document() -> dict[str, Any]:
    error = {"status": schema_of(Status), "error": schema_of(Problem), "receipt": schema_of(str | None)}
    schemas = {kind.__name__: schema_of(kind) for kind in (Answer, Verification, Comparison, Shown)}
    schemas["Error"] = {"type": "object", "properties": error, "required": list(error)}
    paths: dict[str, Any] = {
        f"/v1/{name}": {
            "post": {
                "operationId": name,
                "summary": summary,
                "requestBody": {"required": True, **_json(input_schema(parameters))},
                "responses": _responses(reply.__name__, "found, no_match or partial."),
            }
        }
        for name, (parameters, reply, summary) in OPERATIONS.items()
    }
    paths["/v1/sources/{id}"] = {
        "get": {
            "operationId": "fetch",
            "summary": "One page of a source or an entry. `next` is the id of the page after.",
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}],
            "responses": _responses("Shown", "The text.") | {"404": _named("Shown", "An unknown or hidden id.")},
        }
    }
    health = {"description": "The server is running. This says nothing of the stores.", **_json({"type": "object"})}
    paths["/healthz"] = {"get": {"operationId": "health", "security": [], "responses": {"200": health}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Qingtian Memory API", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}, "schemas": schemas},
    }


def _json(schema: Schema) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def _named(schema: str, description: str) -> dict[str, Any]:
    return {"description": description, **_json({"$ref": f"#/components/schemas/{schema}"})}


def _responses(reply: str, meaning: str) -> dict[str, Any]:
    return {
        "200": _named(reply, meaning),
        "400": _named(reply, "refused."),
        **{status: _named("Error", description) for status, description in _TURNED_AWAY.items()},
        "503": _named("Error", "failed. The body is usually a whole reply, with its gaps."),
    }
