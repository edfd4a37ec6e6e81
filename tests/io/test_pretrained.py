import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from ifkit.io.pretrained import REVISION


class CutShort(BaseHTTPRequestHandler):
    """A model hub that promises a file, and hangs up before its first byte."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", '"0123"')
        self.send_header("Content-Length", "1000")
        self.end_headers()

    def do_GET(self):
        self.server.asked.append(self.path)
        self.do_HEAD()

    def log_message(self, *args):
        pass


def test_a_cut_download_of_the_weights_gives_a_message(tmp_path):
    # The hub's library reads its address on import, hence a new process.
    code = "import time, ifkit.cli; time.sleep = bool; ifkit.cli.main()"
    with HTTPServer(("127.0.0.1", 0), CutShort) as hub:
        hub.asked = []
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_XET": "1",
            "no_proxy": "127.0.0.1",
        }
        command = [sys.executable, "-c", code, "fetch", "inception"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        hub.shutdown()
    assert any(path.endswith("model.safetensors") for path in hub.asked)
    assert done.returncode == 1
    assert "could not get timm/inception_v3" in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.rglob("model.safetensors"))
