"""One exercise in Debian's Firefox. Playwright cannot drive it, so this speaks WebDriver BiDi."""

import json
import shutil
import subprocess
from contextlib import closing

import pytest
from websocket import create_connection

from tests.live.exercise_cells import EXERCISES

LABEL = "dual-penalized-intercept"
# Firefox can report the navigation as complete before the page's scripts have run.
ANSWER = """async (label, text) => {
  const pause = () => new Promise(go => setTimeout(go, 100));
  while (!document.documentElement.dataset.typeset) await pause();
  const box = document.getElementById(label), status = box.querySelector("[role=status]");
  box.querySelector("textarea").value = text;
  box.querySelector("textarea").dispatchEvent(new Event("input"));
  box.querySelector(".live-check").click();
  while (status.textContent.startsWith("Checking")) await pause();
  return status.textContent;
}"""


@pytest.fixture
def send(tmp_path):
    if not (executable := shutil.which("firefox-esr")):
        pytest.skip("Debian's firefox-esr is not installed.")
    only_local = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'
    (tmp_path / "user.js").write_text(only_local, encoding="utf-8")
    command = [executable, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as firefox:
        try:
            address = next(line for line in firefox.stderr if "ws://" in line).split()[-1]
            with closing(create_connection(f"{address}/session", suppress_origin=True)) as socket:

                def send(method, **parameters):
                    socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
                    reply = json.loads(socket.recv())
                    assert reply["type"] == "success", reply
                    return reply["result"]

                yield send
        finally:
            firefox.terminate()


def test_firefox_marks_an_exercise(site_url, runtime, send):
    send("session.new", capabilities={})
    tab = send("browsingContext.create", type="tab")["context"]
    send("browsingContext.navigate", context=tab, url=f"{site_url}book/dual.html", wait="complete")
    for text, word in (EXERCISES[LABEL].right, "Correct"), (EXERCISES[LABEL].wrong, "Not yet"):
        call = f"({ANSWER})({json.dumps(LABEL)}, {json.dumps(text)})"
        said = send("script.evaluate", expression=call, target={"context": tab}, awaitPromise=True)
        assert word in said["result"]["value"]
