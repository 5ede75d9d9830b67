"""The real ``tagtrace`` command, run as a user would run it."""

import os
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import requests

from tagtrace.settings import Settings
from tests.support import eventually
from tests.support.instance import Instance

TAGTRACE = (sys.executable, "-m", "tagtrace")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Client:
    """One user's calls to the API. Paths start after ``/api/v1``. Replies are from requests."""

    def __init__(self, url, token):
        self._url = f"{url}/api/v1"
        self.token = token

    def request(self, method, path, json=None, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        return requests.request(
            method, self._url + path, json=json, headers=headers, timeout=30, **options
        )

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, json=None, **options):
        return self.request("POST", path, json, **options)

    def put(self, path, json=None, **options):
        return self.request("PUT", path, json, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def wait_for_topics(self, notebook_id):
        path = f"/notebooks/{notebook_id}/topics"
        eventually(lambda: self.get(path).json()["status"] == "ready", 60)
        return self.get(path).json()["topics"]

    def fresh_topics(self, notebook_id):
        """Topics that do not depend on which pages had arrived when the first fit ran."""
        self.post(f"/notebooks/{notebook_id}/topics", {}).raise_for_status()
        return self.wait_for_topics(notebook_id)


class LiveServer:
    """``tagtrace serve``, or ``demo``, on a free port with its data under ``folder``."""

    def __init__(self, folder, command="serve", program=TAGTRACE, **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._folder, self._command, self._program = folder, command, program
        self._log = folder / "server.log"
        ambient = ("TAGTRACE_", "DISPLAY", "WAYLAND_DISPLAY")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(ambient)},
            "TAGTRACE_DATA": str(folder / "data"),
            # So that the demo opens no browser on a Mac either.
            "SSH_CONNECTION": "test",
            **environment,
        }

    @property
    def output(self):
        return self._log.read_text()

    def start(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*self._program, self._command, "--port", str(self.port)],
                env=self.environment,
                cwd=self._folder,
                stdout=log,
                stderr=log,
            )
        eventually(lambda: "Ctrl+C" in self.output or self.process.poll() is not None, 60)
        assert self.process.poll() is None, self.output
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(30)

    def run(self, *arguments, stdin=""):
        """Run another command on the same data, and return what it printed."""
        done = subprocess.run(
            [*self._program, *map(str, arguments)],
            env=self.environment,
            cwd=self._folder,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def client(self, name):
        with self._opened() as instance:
            return Client(self.url, instance.token(name))

    def add_user(self, name):
        with self._opened() as instance:
            return Client(self.url, instance.user(name).token)

    def _opened(self):
        """The server's data in this process, which is seconds quicker than a command."""
        return closing(Instance(Settings(self._folder / "data")))

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
