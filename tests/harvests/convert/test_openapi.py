"""OpenAPI descriptions as pages."""

import copy
import json
import random

import pytest
import yaml

from arpent.harvests.convert.openapi.descriptions import pages_of
from arpent.harvests.convert.openapi.source import load


def read_description(url, text):
    root = load(text)
    return pages_of(root, url, len(text)) if root else []


URL = "https://api.example.com/v1/spec.json"
PET = {"$ref": "#/components/schemas/Pet"}
PETS = {
    "openapi": "3.1.0",
    "info": {"title": "Pets", "version": "1"},
    "servers": [{"url": "/v1"}],
    "security": [{"key": []}],
    "paths": {
        "/pets/{id}": {
            "parameters": [{"$ref": "#/components/parameters/Id"}],
            "put": {
                "summary": "Replace a pet",
                "description": "See [limits](/limits).",
                "requestBody": {
                    "required": True,
                    "content": {"application/json": {"schema": PET, "example": {"a": 1}}},
                },
                "responses": {"204": {"description": "Done"}},
                "x-codeSamples": [{"lang": "Shell", "source": "curl -X PUT"}],
            },
            "delete": {},
        },
        "/pets/id": {"delete": {}},
    },
    "webhooks": {"born": {"post": {}}},
    "components": {
        "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},
        "parameters": {"Id": {"name": "id", "in": "path", "description": "a|b", "schema": {"type": "integer"}}},
        "schemas": {
            "Named": {"required": ["name"], "properties": {"name": {"type": "string", "enum": ["Rex", "Tom"]}}},
            "Pet": {"allOf": [{"$ref": "#/components/schemas/Named"}, {"properties": {"young": {"items": PET}}}]},
        },
    },
}
REPLACE = """# Replace a pet

```http
PUT /pets/{id}
```

See [limits](https://api.example.com/limits).

Server: `https://api.example.com/v1`

## Authentication

- `key` (apiKey header X-Key)

## Parameters

| Name | In | Type | Required | Description |
| --- | --- | --- | --- | --- |
| `id` | path | integer | yes | a\\|b |

## Request body (required)

Content type: `application/json`

Type: Pet object

- `name` (string, required): One of: `Rex`, `Tom`.
- `young` (array of Pet object) (fields shown elsewhere on this page)

Example:

```json
{
  "a": 1
}
```

## Responses

### 204

Done

## Code samples

### Shell

```shell
curl -X PUT
```
"""


@pytest.mark.parametrize("dump", [json.dumps, lambda data: yaml.dump(data, sort_keys=False)])
def test_each_operation_is_a_page(dump):
    pages = read_description(URL, dump(PETS))
    assert [(page.url.removeprefix(URL), page.title) for page in pages] == [
        ("#put-pets-id", "Replace a pet"),
        ("#delete-pets-id", "DELETE /pets/{id}"),
        ("#delete-pets-id--2", "DELETE /pets/id"),
        ("#webhook-post-born", "POST born"),
    ]
    assert (pages[0].markdown, pages[0].code_blocks) == (REPLACE, 3)


def test_an_overview_needs_real_text():
    def first(description):
        return read_description(URL, json.dumps(PETS | {"info": {"title": "Pets", "description": description}}))[0]

    assert first("The Pets API.").title == "Replace a pet"
    overview = first("Every request needs a key. " * 5)
    assert (overview.url, overview.title) == (f"{URL}#overview", "Pets")
    assert "Every request needs a key." in overview.markdown


def test_swagger_2_in_yaml():
    (page,) = read_description(
        URL,
        """
swagger: 2.0
host: api.example.com
basePath: /v2
x-common: &common {in: query, type: string}
paths:
  /a:
    post:
      consumes: [application/json]
      parameters:
        - {<<: *common, name: country, enum: [NO, 2026-13-45], default: 1.10}
        - {in: body, name: body, schema: {$ref: '#/definitions/A'}}
      responses:
        200: {description: Fine, schema: {$ref: 'other.yaml#/B'}, examples: {text/plain: ok}}
definitions:
  A: {properties: {on: {type: boolean}}}
""",
    )
    for part in (
        "Server: `https://api.example.com/v2`",
        "| `country` | query | string | no | One of: `NO`, `2026-13-45`. Default: `1.10`. |",
        "- `on` (boolean)",
        "### 200\n\nFine\n\nType: B",
        "```\nok\n```",
    ):
        assert part in page.markdown


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<html>openapi: 3</html>",
        '{"paths": {}}',
        '["openapi": 3]',
        '{"openapi": {}}',
        "openapi: [",
        "swagger: x\0",
        "openapi: 3\na: " + "[" * 100_000,
        '{"openapi": "3", "a": ' + "[" * 100_000,
    ],
    ids=range(9),
)
def test_other_text_gives_no_page(text):
    assert read_description(URL, text) == []


def test_an_alias_bomb_stays_small():
    levels = "".join(f"x{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    use = "paths: {/a: {get: {requestBody: {content: {a/json: {example: *a29, schema: {enum: *a29}}}}}}}"
    (page,) = read_description(URL, f"openapi: 3.0.0\nx0: &a0 [z]\n{levels}{use}")
    assert len(page.markdown) < 1_100_000


def test_references_that_loop_or_multiply_stay_small():
    schemas = {f"S{n}": {"properties": {key: {"$ref": f"#/s/S{n + 1}"} for key in "abcdefghi"}} for n in range(40)}
    schemas |= {"S40": {"$ref": "#/s/S40"}, "Self": {"allOf": [{"$ref": "#/s/Self"}], "items": {"$ref": "#/s/Self"}}}
    responses = {name: {"schema": {"$ref": f"#/s/{name}"}} for name in ("S0", "S40", "Self")}
    (page,) = read_description(
        URL, json.dumps({"swagger": "2.0", "s": schemas, "paths": {"/": {"get": {"responses": responses}}}})
    )
    assert "### Self" in page.markdown
    assert len(page.markdown) < 20_000


def test_a_value_of_the_wrong_type_anywhere_never_raises():
    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            yield value, key
            yield from places(value[key])

    chance = random.Random(1)
    for _ in range(500):
        data = copy.deepcopy(PETS)
        for holder, key in chance.sample(list(places(data)), 3):
            holder[key] = chance.choice(
                [None, 1, True, "\ud800", [], [[]], {}, {"$ref": 1}, {"$ref": "#/paths"}, [None]]
            )
        for page in read_description(URL, json.dumps(data)):
            assert page.markdown.encode().startswith(b"# ")
