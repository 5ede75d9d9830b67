"""A small web site on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Site:
    def __init__(self):
        self._routes = {}
        self.requests = []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                route = site._routes.get(urlsplit(self.path).path, (404, {}, b"Not found"))
                status, headers, body = route
                self.send_response(status)
                for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                try:
                    for chunk in body() if callable(body) else [body]:
                        self.wfile.write(chunk)
                except ConnectionError:
                    pass

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def put(self, path, body="", status=200, headers=None):
        """Serve text, bytes, or the chunks of a generator function. Returns the address."""
        path = "/" + path.lstrip("/")
        body = body.encode() if isinstance(body, str) else body
        self._routes[path] = (status, headers or {}, body)
        return self.url + path

    def put_folder(self, folder):
        for file in folder.iterdir():
            headers = {"Content-Type": "text/css"} if file.suffix == ".css" else {}
            self.put(file.name, file.read_bytes(), headers=headers)

    def close(self):
        self._server.shutdown()
        self._server.server_close()
