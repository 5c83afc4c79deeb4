"""Headless Chromium, driven through its DevTools protocol over a pair of pipes."""
import base64
import json
import os
import pathlib
import signal
import subprocess
import tempfile
import time

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
SHIFT = 8
# It only turns a hang into a failure.
PATIENCE_SECONDS = 60


class Browser:
    """One tab, in a browser whose own zone is that of `zone`."""

    def __init__(self, zone):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        command = ["chromium", "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
                   "--disable-background-networking", "--disable-component-update", "--disable-sync",
                   f"--user-data-dir={self.folder.name}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # It reads descriptor 3 and writes 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, "TZ": zone})
        self.unread, self.calls, self.session = b"", 0, {}
        self.errors, self.requests = [], []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network":
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1280, 900)

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()
        self.folder.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            signal.alarm(PATIENCE_SECONDS)
            more = self.process.stdout.read1()
            signal.alarm(0)
            assert more, "Chromium has gone"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if message.get("method") in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled"):
            self.errors.append(message["params"])
        if message.get("method") == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        return message

    def call(self, method, **params):
        self.calls += 1
        self.process.stdin.write(json.dumps({"id": self.calls, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.calls:
            pass
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def value(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in result, (expression, result)
        return result["result"].get("value")

    def wait_for(self, expression):
        for _ in range(PATIENCE_SECONDS * 20):
            try:
                if self.value(expression):
                    return
            except RuntimeError:  # between two pages
                pass
            time.sleep(0.05)
        raise TimeoutError(expression)

    def wait_for_address(self, address):
        self.wait_for(f"location.href == {json.dumps(address)} && document.readyState == 'complete'")
        self.settle()

    def settle(self):
        self.value("0" if self.has_no_scripts else "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def open(self, path, scripts=True):
        address = pathlib.Path(path).resolve().as_uri()
        self.has_no_scripts = not scripts
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        for step in "about:blank", address:
            self.call("Page.navigate", url=step)
            self.wait_for_address(step)

    def visit(self, address):
        self.call("Page.navigate", url=address)
        self.wait_for_address(address)

    def reload(self):
        self.value("window.isStale = true")
        self.call("Page.reload")
        self.wait_for("!window.isStale && document.readyState == 'complete'")

    def back(self):
        history = self.call("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        self.call("Page.navigateToHistoryEntry", entryId=entry["id"])
        self.wait_for_address(entry["url"])

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def emulate(self, media="screen", scheme="light"):
        self.call("Emulation.setEmulatedMedia", media=media, features=[{"name": "prefers-color-scheme", "value": scheme}])

    def each(self, selector, expression="e.innerText"):
        """The expression's value for each element e that can be seen."""
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].filter(e => e.checkVisibility()).map(e => {expression})")

    def point(self, selector, text=None, part=0.5):
        """Scrolls to the first such element, and gives the place that part of the way across it."""
        x, y = self.value(f"""(() => {{
            const text = {json.dumps(text)};
            const e = [...document.querySelectorAll({json.dumps(selector)})].find(e => text === null || e.textContent == text);
            e.scrollIntoView({{block: 'center'}});
            const box = e.getBoundingClientRect();
            return [box.left + {part} * box.width, box.top + box.height / 2]; }})()""")
        self.settle()
        return {"x": x, "y": y}

    def drag(self, start, end):
        for kind, place in ("mouseMoved", start), ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)
        self.settle()

    def click(self, *where, **more):
        place = self.point(*where, **more)
        self.drag(place, place)

    def tap(self, *where, **more):
        for kind, points in ("touchStart", [self.point(*where, **more)]), ("touchEnd", []):
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=points)
        self.settle()

    def press(self, *keys, modifiers=0):
        for key in keys:
            text = {"text": "\r"} if key == "Enter" else {}
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEY_CODES[key], modifiers=modifiers, **text)
        self.settle()

    def type(self, selector, text):
        self.click(selector, part=0.1)
        self.value("document.activeElement.select()")
        self.call("Input.insertText", text=text)
        self.settle()

    def screenshot(self, path):
        width, height = self.value("[innerWidth, document.documentElement.scrollHeight]")
        shot = self.call("Page.captureScreenshot", captureBeyondViewport=True, clip={"x": 0, "y": 0, "width": width, "height": height, "scale": 1})
        pathlib.Path(path).write_bytes(base64.b64decode(shot["data"]))
