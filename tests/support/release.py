"""What a release's tests share with the script that records them: the sites, and the product's public surface."""

import asyncio
import dataclasses
import inspect
from enum import EnumType

import typer
from support.manuals import Vendor
from support.web import Answer, redirect, text, urlset

import arpent
from arpent.core.settings import Settings
from arpent.ui.cli.main import app

ROOT = "@ROOT@"  # stands for the folder in which the release ran
PASSWORD = "a long enough password"
SHOP = "https://shop.test"


def build_sites(web):
    """A shop with a few faults, two vendors with a manual each, and one whose manual is behind a login."""
    shop = web.host("shop.test")
    shop.page("/", ["/kettles", "/teapots", "/th%c3%a9", "/gone", "/old", "/private/a"])
    shop.page("/kettles", ["/", "/teapots"])
    shop.page("/th%c3%a9", ["/"])
    shop.page("/unlinked", ["/"], head='<meta name="robots" content="noindex">')
    shop["/teapots"] = '<html lang="en"><title>Teapots</title><h1>Teapots</h1><a href="/gone">Cups</a><img src="a.png">'
    shop["/old"] = redirect("/kettles")
    shop["/robots.txt"] = text("User-agent: *\nDisallow: /private/\n")
    shop["/sitemap.xml"] = urlset(SHOP + path for path in ("/", "/kettles", "/teapots", "/unlinked"))
    for name in ("acme", "borealis"):
        vendor = Vendor(web, name)
        docs = vendor.docs()
        vendor.listed(docs)
        docs.update({path: Answer(page, headers={"ETag": '"1"'}) for path, page in docs.items() if type(page) is str})
    Vendor(web, "closed").docs().gate = lambda request: None if "robots" in request.path else Answer(status=401)
    return shop


def public_surface(openapi):
    """Each name that a program may rely on, with its default where it has one, as a line of text."""
    return sorted({*_commands(typer.main.get_command(app)), *_routes(openapi), *_settings(), *_python(), *_tools()})


def _commands(command, path="arpent"):
    yield f"command {path}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield from (f"command {path} takes argument {number}" for number, _ in enumerate(arguments, 1))
    for option in command.params:
        for flag in () if option in arguments else (*option.opts, *option.secondary_opts):
            yield f"command {path} {flag} = {option.default}"
            if isinstance(choices := option.type_descriptor.annotation, EnumType):
                yield from (f"command {path} {flag} takes {choice}" for choice in choices)
    for name, child in getattr(command, "commands", {}).items():
        yield from _commands(child, f"{path} {name}")


def _routes(openapi):
    def fields(schema, prefix, seen=()):
        if (name := schema.get("$ref")) and name not in seen:
            yield from fields(openapi["components"]["schemas"][name.rpartition("/")[2]], prefix, (*seen, name))
        for inner in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
            yield from fields(inner, prefix, seen) if isinstance(inner, dict) else ()
        yield from (f"{prefix} = {value}" for value in schema.get("enum", ()))
        for name, inner in schema.get("properties", {}).items():
            yield f"{prefix}.{name}"
            yield from fields(inner, f"{prefix}.{name}", seen)

    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            for parameter in operation.get("parameters", ()):
                yield f"{route} ?{parameter['name']}"
                yield from fields(parameter["schema"], f"{route} ?{parameter['name']}")
            answers = {status: body for status, body in operation["responses"].items() if status.startswith("2")}
            for part, body in {"body": operation.get("requestBody", {}), **answers}.items():
                yield from [f"{route} {part}"] if body else ()
                for content in body.get("content", {}).values():
                    yield from fields(content.get("schema", {}), f"{route} {part}")


def _settings():
    return (f"setting ARPENT_{name.upper()}" for name in Settings.model_fields)


def _python():
    for name in arpent.__all__:
        yield f"python arpent.{name}"
        value = getattr(arpent, name)
        if dataclasses.is_dataclass(value):
            yield from (f"python arpent.{name}.{field.name}" for field in dataclasses.fields(value))
        elif inspect.isfunction(value):
            for each in inspect.signature(value).parameters.values():
                yield f"python arpent.{name}({each.replace(annotation=each.empty)})"


def _tools():
    from arpent.db.workspace import open_workspace
    from arpent.ui.mcp.server import build_server

    with open_workspace() as workspace:
        for tool in asyncio.run(build_server(workspace).list_tools()):
            yield f"tool {tool.name}"
            yield from (f"tool {tool.name}({name})" for name in tool.input_schema["properties"])
