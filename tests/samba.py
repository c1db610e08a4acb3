"""A throw-away Samba server on a free loopback port, and a proxy that delays or cuts the way to it."""

import asyncio
import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

USER, PASSWORD = "tester", "pässword 密码 Zq7xT2"
HOW_TO_GET_IT = "needs Samba: apt-get install samba smbclient"

_GLOBAL = """
[global]
server role = standalone server
interfaces = 127.0.0.1
bind interfaces only = yes
smb ports = {port}
disable netbios = yes
load printers = no
disable spoolss = yes
host msdfs = yes
map to guest = bad user
log file = {state}/log/smbd.log
username map = {state}/users.map
"""
_STATE = {
    "private dir": "private",
    "lock directory": "lock",
    "state directory": "state",
    "cache directory": "cache",
    "pid directory": "pid",
    "ncalrpc dir": "rpc",
}
SHARES = {
    "notes": "read only = yes",
    "writable": "read only = no",
    "sealed": "smb encrypt = required",
    "forbidden": "valid users = daemon",
    "dfs": "msdfs root = yes",
}


def program(name):
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/usr/local/sbin"]))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Samba:
    """Every share serves `folder`."""

    def __init__(self, settings=""):
        self.port = free_port()
        self._state = Path(tempfile.mkdtemp(prefix="samba-", dir="/tmp"))  # Short, and reachable by its account.
        self._state.chmod(0o755)
        self.folder = self._state / "share"
        self._config = self._state / "smb.conf"
        for name in ("share", "log", *_STATE.values()):
            (self._state / name).mkdir(mode=0o755)
        lines = [_GLOBAL.format(port=self.port, state=self._state), settings]
        lines += [f"{setting} = {self._state / name}" for setting, name in _STATE.items()]
        lines += [f"[{name}]\npath = {self.folder}\n{own}" for name, own in SHARES.items()]
        self._config.write_text("\n".join(lines) + "\n")
        account = "nobody" if os.geteuid() == 0 else getpass.getuser()  # Permissions do not stop root.
        (self._state / "users.map").write_text(f"{account} = {USER}\n")
        add_user = [program("pdbedit"), "-s", self._config, "-a", "-t", "-u", account]
        subprocess.run(add_user, input=f"{PASSWORD}\n{PASSWORD}\n".encode(), check=True, capture_output=True)
        self._process = None

    def location(self, folder="", share="notes", port=None):
        return f"smb://{USER}@127.0.0.1:{port or self.port}/{share}/{folder}"

    def start(self):
        command = [program("smbd"), "-F", "--no-process-group", "-s", self._config, "-l", self._state / "log"]
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
        self._wait_until(listening=True)

    def send(self, number):
        os.killpg(self._process.pid, number)

    def kill(self):
        if self._process.poll() is None:
            self.send(signal.SIGKILL)
            self._process.wait()
            self._wait_until(listening=False)

    def _wait_until(self, *, listening):
        for _ in range(600):
            with socket.socket() as client:
                if (client.connect_ex(("127.0.0.1", self.port)) == 0) == listening:
                    return
            time.sleep(0.05)
        raise TimeoutError((self._state / "log" / "smbd.log").read_text())

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self._state)


class Proxy:
    """Adds `delay` seconds to each round trip. With `budget` set, it cuts a connection after that many reply bytes."""

    def __init__(self, target_port, delay=0.02):
        self.port = free_port()
        self.budget = None
        self._target_port, self._delay = target_port, delay
        self._listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()))

    async def _serve(self):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        self._connections = set()
        server = await asyncio.start_server(self._connect, "127.0.0.1", self.port)
        self._listening.set()
        await self._stopping.wait()
        server.close()
        for connection in self._connections:
            connection.close()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    async def _connect(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target_port)
        self._connections |= {to_client, to_server}
        await asyncio.gather(self._pass(from_client, to_server, False), self._pass(from_server, to_client, True))

    async def _pass(self, source, sink, is_reply):
        try:
            while data := await source.read(1 << 20):
                if is_reply and self.budget is not None:
                    self.budget -= len(data)
                    if self.budget < 0:
                        break
                self._loop.call_later(self._delay / 2, lambda data=data: sink.is_closing() or sink.write(data))
        except ConnectionError:
            pass
        await asyncio.sleep(self._delay)
        sink.close()

    def __enter__(self):
        self._thread.start()
        self._listening.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()
