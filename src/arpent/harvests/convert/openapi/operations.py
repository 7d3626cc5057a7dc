"""One operation's page, as a run of Markdown blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from arpent.harvests.convert.blocks import followable_url
from arpent.harvests.convert.openapi.schemas import Schemas, SizeBudget
from arpent.harvests.convert.openapi.source import Fields, as_text, resolve, security_schemes
from arpent.harvests.convert.syntax import code_span, escaped, fenced, table
from arpent.harvests.platforms.values import dict_in, dig, list_in

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_MOST = 1000  # parameters, responses, media types or examples of one operation


@dataclass(frozen=True, slots=True)
class Operation:
    method: str
    path: str
    own: Fields
    shared: Fields  # what the path declares for all its operations
    is_webhook: bool = False

    @property
    def title(self) -> str:
        return " ".join(as_text(self.own.get("summary")).split()) or f"{self.method.upper()} {self.path}"


def operations_in(root: Fields, paths: object, are_webhooks: bool = False) -> Iterator[Operation]:
    for path, value in resolve(root, paths).items():
        shared = resolve(root, value)
        for method in _METHODS:
            if isinstance(own := shared.get(method), dict) and not path.startswith("x-"):
                yield Operation(method, " ".join(as_text(path).split()), resolve(root, own), shared, are_webhooks)


def servers_of(root: Fields, declared: object, url: str) -> list[str]:
    if "swagger" in root:
        scheme = next(map(as_text, list_in(root, "schemes")), "https")
        host, path = as_text(root.get("host")), as_text(root.get("basePath"))
        addresses = [f"{scheme}://{host}{path}" if host else path]
    else:
        addresses = [as_text(dig(server, "url")) for server in list_in(declared)[:20]]
    return [(followable_url(each, url) or each) if each.startswith("/") else each for each in addresses if each]


class OperationWriter:
    def __init__(self, root: Fields, url: str, budget: SizeBudget) -> None:
        self._root = root
        self._url = url
        self._budget = budget
        self._schemas = Schemas(root, budget)

    def blocks(self, operation: Operation) -> Iterator[str]:
        own, shared = operation.own, operation.shared
        yield fenced(f"{operation.method.upper()} {operation.path}", "http")
        yield "This is a webhook: the service sends this request." * operation.is_webhook
        yield "**Deprecated.**" * (own.get("deprecated") is True)
        yield as_text(own.get("description")) or as_text(shared.get("description"))
        yield as_text(dig(own, "externalDocs", "url"))
        declared = own.get("servers") or shared.get("servers") or self._root.get("servers")
        yield _listed("Server", [] if operation.is_webhook else servers_of(self._root, declared, self._url))
        yield _listed("Operation ID", [as_text(own.get("operationId"))])
        yield _listed("Tags", list(map(as_text, list_in(own, "tags")[:20])))
        yield from self._security(own.get("security", self._root.get("security")))
        yield from self._request(operation)
        yield from self._responses(own)
        yield from self._callbacks(own)
        samples = list_in(own.get("x-codeSamples") or own.get("x-code-samples"))[:_MOST]
        yield "## Code samples" * bool(samples)
        for sample in map(dict_in, samples):
            language = as_text(sample.get("lang"))
            yield f"### {escaped(as_text(sample.get('label')) or language or 'Sample')}"
            yield fenced(as_text(sample.get("source")), re.sub(r"[^\w+#.-]", "", language.lower()))

    def _security(self, choices: object) -> Iterator[str]:
        schemes = security_schemes(self._root)
        needs = [dict_in(choice) for choice in list_in(choices)[:20]]
        if not any(needs):
            return
        yield "## Authentication"
        yield "Any one of:" * (len(needs) > 1)
        for need in needs:
            described = [self._scheme(name, schemes.get(name), scopes) for name, scopes in list(need.items())[:20]]
            yield "- " + (" and ".join(described) or "None")

    def _scheme(self, name: str, value: object, scopes: object) -> str:
        scheme = resolve(self._root, value)
        how = " ".join(filter(None, (as_text(scheme.get(key)) for key in ("type", "scheme", "in", "name"))))
        details = [escaped(how), _listed("scopes", list(map(as_text, list_in(scopes)[:100])))]
        return code_span(name) + (f" ({'; '.join(filter(None, details))})" if any(details) else "")

    def _request(self, operation: Operation) -> Iterator[str]:
        declared = [*list_in(operation.shared, "parameters")[:_MOST], *list_in(operation.own, "parameters")[:_MOST]]
        resolved = (resolve(self._root, value) for value in declared)
        parameters = {
            (as_text(each.get("name") or each.get("$ref")), as_text(each.get("in"))): each for each in resolved
        }
        listed = {key: each for key, each in parameters.items() if key[0] and key[1] != "body"}
        if listed:
            yield "## Parameters"
            yield from self._parameters(listed)
        body = resolve(self._root, operation.own.get("requestBody"))
        body = body or next((each for (_, place), each in parameters.items() if place == "body"), {})
        if body:
            yield "## Request body" + " (required)" * (body.get("required") is True)
            yield from self._payload(body, operation.own.get("consumes") or self._root.get("consumes"))

    def _parameters(self, parameters: dict[tuple[str, str], Fields]) -> Iterator[str]:
        rows = [["Name", "In", "Type", "Required", "Description"]]
        below = []
        for (name, place), parameter in parameters.items():
            media = dict_in(next(iter(dict_in(parameter, "content").values()), None))
            schema = parameter.get("schema") or media.get("schema") or parameter
            own = {key: parameter[key] for key in ("description", "example", "deprecated") if key in parameter}
            notes = self._schemas.notes(resolve(self._root, schema) | own)
            if not self._budget.spend(notes):
                break
            required = "yes" if parameter.get("required") is True or place == "path" else "no"
            in_a_cell = "```" not in notes
            rows.append([code_span(name), escaped(place), self._schemas.type_of(schema), required, notes * in_a_cell])
            has_fields = bool({"properties", "allOf", "oneOf", "anyOf"} & resolve(self._root, schema).keys())
            if has_fields or not in_a_cell:
                below += [
                    f"### {code_span(name)}",
                    notes * (not in_a_cell),
                    self._schemas.outline(schema) if has_fields else "",
                ]
        yield table(rows)
        yield from below

    def _responses(self, own: Fields) -> Iterator[str]:
        responses = [pair for pair in dict_in(own, "responses").items() if not pair[0].startswith("x-")][:_MOST]
        yield "## Responses" * bool(responses)
        for status, value in responses:
            response = resolve(self._root, value)
            yield f"### {escaped(status)}"
            yield from self._payload(response, own.get("produces") or self._root.get("produces"))
            if headers := list(dict_in(response, "headers").items())[:_MOST]:
                yield "Headers:"
                yield from self._parameters({(name, "header"): resolve(self._root, header) for name, header in headers})

    def _callbacks(self, own: Fields) -> Iterator[str]:
        for name, callback in dict_in(own, "callbacks").items():
            yield f"## Callback: {escaped(name)}"
            for call in operations_in(self._root, resolve(self._root, callback)):
                yield fenced(f"{call.method.upper()} {call.path}", "http")
                yield as_text(call.own.get("description") or call.own.get("summary"))
                yield from self._payload(resolve(self._root, call.own.get("requestBody")), None)

    def _payload(self, holder: Fields, media_types: object) -> Iterator[str]:
        """Writes a request's body or a response. Swagger 2 names the media types apart, with one schema for all."""
        yield as_text(holder.get("description")) or _listed("See", [as_text(holder.get("$ref"))])
        content = list(dict_in(holder, "content").items())[:_MOST]
        if "schema" in holder:
            content.append((", ".join(map(as_text, list_in(media_types)[:20])), {"schema": holder["schema"]}))
        written: set[object] = set()
        for media_type, value in content:
            media = dict_in(value)
            schema = media.get("schema")
            yield _listed("Content type", [media_type])
            identity = as_text(dig(schema, "$ref")) or id(schema)
            is_repeated = schema and identity in written
            yield "The schema is the same as above." if is_repeated else self._schemas.outline(schema)
            written.add(identity)
            if "example" in media:
                yield from ("Example:", self._schemas.example(media["example"], media_type))
            for name, example in dict_in(media, "examples").items():
                given = resolve(self._root, example)
                yield f"Example: {escaped(as_text(given.get('summary')) or name)}"
                yield as_text(given.get("description"))
                yield (
                    self._schemas.example(given["value"], media_type)
                    if "value" in given
                    else as_text(given.get("externalValue"))
                )
        for media_type, example in dict_in(holder, "examples").items():
            yield from (f"Example: {escaped(media_type)}", self._schemas.example(example, media_type))


def _listed(label: str, values: list[str]) -> str:
    return f"{label}: {', '.join(code_span(value) for value in values if value)}" if any(values) else ""
