"""Headless Firefox, driven through its Marionette protocol. It cannot pass for a printer or a phone."""
import json
import os
import pathlib
import socket
import subprocess
import tempfile
import time

from chromium import PATIENCE_SECONDS, Browser

KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012",
        "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
SHIFT_KEY = "\ue008"


class Firefox(Browser):
    def __init__(self, zone):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        profile = pathlib.Path(self.folder.name)
        (profile / "user.js").write_text('user_pref("marionette.port", 0); user_pref("network.dns.disabled", true);')
        self.process = subprocess.Popen(["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile], stdout=subprocess.DEVNULL,
                                        stderr=subprocess.DEVNULL, env={**os.environ, "TZ": zone, "HOME": str(profile)})
        port = profile / "MarionetteActivePort"
        for _ in range(PATIENCE_SECONDS * 10):
            if port.exists() and port.read_text():
                break
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE_SECONDS) as connection:
            self.stream = connection.makefile("rwb")
        self.errors, self.requests, self.has_no_scripts = [], [], False
        self.receive()
        self.call("NewSession")
        self.resize(1280, 900)

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.stream.close()
        self.folder.cleanup()

    def receive(self):
        return json.loads(self.stream.read(int(b"".join(iter(lambda: self.stream.read(1), b":")))))

    def call(self, method, **params):
        message = json.dumps([0, 1, f"WebDriver:{method}", params]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        error, result = self.receive()[2:]
        if error:
            raise RuntimeError(error)
        return result

    def value(self, expression):
        return self.call("ExecuteScript", script="return window.eval(arguments[0])", args=[expression])["value"]

    def open(self, path, scripts=True):
        assert scripts
        for address in "about:blank", pathlib.Path(path).resolve().as_uri():
            self.visit(address)

    def visit(self, address):
        self.call("Navigate", url=address)
        self.settle()

    def reload(self):
        self.call("Refresh")

    def back(self):
        self.call("Back")
        self.settle()

    def resize(self, width, height):
        self.call("SetWindowRect", width=width, height=height)

    def emulate(self, media="screen", scheme="light"):
        assert (media, scheme) == ("screen", "light")

    def act(self, kind, actions):
        self.call("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])
        self.settle()

    def drag(self, start, end):
        moves = [{"type": "pointerMove", "x": round(place["x"]), "y": round(place["y"])} for place in (start, end)]
        self.act("pointer", [moves[0], {"type": "pointerDown", "button": 0}, moves[1], {"type": "pointerUp", "button": 0}])

    def press(self, *keys, modifiers=0):
        strokes = [{"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")]
        self.act("key", [{"type": "keyDown", "value": SHIFT_KEY}, *strokes, {"type": "keyUp", "value": SHIFT_KEY}] if modifiers else strokes)

    def type(self, selector, text):
        self.click(selector, part=0.1)
        self.value("document.activeElement.select()")
        self.press(*(text or "\ue003"))
