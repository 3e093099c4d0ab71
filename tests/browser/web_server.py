"""Serve the built site as a plain host would, under a sub-path."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from site_pages import ROOT, SITE


class Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        name = PurePosixPath(urlsplit(self.path).path).name
        self.server.requested.append(self.path)
        if name not in self.server.replaced:
            super().do_GET()
        elif (content := self.server.replaced[name]) is None:
            self.send_error(404)
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(content)

    def guess_type(self, path):
        # Not every host knows these two.
        is_new = path.endswith((".mjs", ".wasm"))
        return "application/octet-stream" if is_new else super().guess_type(path)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """Yield a server that lists what was `requested`.

    `replaced` maps a file's name to other content, or to None if the file is to be missing.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=ROOT)) as server:
        server.requested, server.replaced = [], {}
        server.site = f"http://127.0.0.1:{server.server_port}/{SITE.relative_to(ROOT).as_posix()}/"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.shutdown()
