"""The four front doors, kept open. Each gives an answer as JSON data, or None if its process is gone."""

import json
import os
from contextlib import ExitStack

import httpx
import mcp
from anyio.from_thread import start_blocking_portal

from qingtian_adapters import open_memory, to_json
from tests.conftest import Qt
from tests.http.servers import client_of, new_token, process
from tests.samples import ON_THE_15TH, QT, ROOT


class Doors(ExitStack):
    def __enter__(self):
        self.token = new_token("http")
        new_token("stdio")
        self.memory = self.enter_context(open_memory(now=ON_THE_15TH))
        self.portal = self.enter_context(start_blocking_portal())
        arguments = [*QT[1:], "mcp", "--as", "stdio", "--now", ON_THE_15TH]
        server = mcp.StdioServerParameters(command=QT[0], args=arguments, env=dict(os.environ), cwd=ROOT)
        self.mcp = self.enter_context(self.portal.wrap_async_context_manager(mcp.Client(server)))
        self.serving = self.enter_context(ExitStack())
        self.start_http()
        self.by_name = {"library": self.library, "command": self.command, "stdio": self.stdio, "http": self.http}
        return self

    def start_http(self):
        self.serving.close()
        self.server = self.serving.enter_context(process("serve", "--now", ON_THE_15TH))
        self.client = self.serving.enter_context(client_of(self.server.url))

    def library(self, kind, subject, stores):
        return json.loads(to_json(getattr(self.memory, kind)(subject if kind == "query" else [subject], store=stores)))

    def command(self, kind, subject, stores):
        return Qt().json(kind, subject, "--now", ON_THE_15TH, *(f"--store={name}" for name in stores))

    def stdio(self, kind, subject, stores):
        result = self.portal.call(self.mcp.call_tool, f"qingtian_memory_{kind}", _arguments(kind, subject, stores))
        return result.structured_content

    def http(self, kind, subject, stores):
        try:
            bearer = {"authorization": f"Bearer {self.token}"}
            return self.client.post(f"/v1/{kind}", json=_arguments(kind, subject, stores), headers=bearer).json()
        except httpx.TransportError:
            return None


def _arguments(kind, subject, stores):
    return {**({"query": subject} if kind == "query" else {"claims": [subject]}), "store": stores}
