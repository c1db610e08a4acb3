"""Checks an installed Qingtian: `python -P installed.py base|all RECORDS`. It imports nothing from the checkout."""

import os
import re
import resource
import subprocess
import sys
import sysconfig
from pathlib import Path

QT = str(Path(sys.executable).with_name("qt"))
MOST_MEGABYTES = 80


def base(records):
    subprocess.run([QT, "query", "上次", "--from", records], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([QT, "query", "探头", "--from", records], check=True, stdout=subprocess.DEVNULL)
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    packages = (
        each for each in Path(sysconfig.get_path("purelib")).iterdir() if not re.match("pip|setuptools|pkg_", each.name)
    )
    disk = sum(file.stat().st_size for each in packages for file in (each, *each.rglob("*")) if file.is_file()) / 1e6
    print(f"The base install answers in {memory:.0f} MB of memory, and takes {disk:.0f} MB on disk.")
    assert memory < MOST_MEGABYTES
    assert "[mcp]" in subprocess.run([QT, "ui"], capture_output=True, text=True, check=False).stderr


def everything(records):
    import anyio
    import httpx
    import mcp

    async def over_mcp():
        server = mcp.StdioServerParameters(command=QT, args=["mcp", "--from", records], env=dict(os.environ))
        async with mcp.Client(server) as client:
            return await client.call_tool("qingtian_memory_query", {"query": "上次"})

    assert anyio.run(over_mcp).structured_content["status"] == "found"
    command = [QT, "ui", "--no-browser", "--port", "0", "--from", records]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            link = server.stdout.readline().strip()
            url = link.partition("/memory")[0]
            with httpx.Client(base_url=url, headers={"origin": url}, trust_env=False, follow_redirects=True) as client:
                parts = re.findall(r'"(/memory/\w+/[^"]+)"', client.get(link).text)
                assert {client.get(part).status_code for part in parts} == {200}
                assert client.post("/memory/api/query", json={"query": "上次"}).json()["items"][0]["html"]
        finally:
            server.kill()
    print("[all] serves MCP and the explorer.")


if __name__ == "__main__":
    {"base": base, "all": everything}[sys.argv[1]](sys.argv[2])
