"""Drives a simulated phone with the real adbutils and uiautomator2 clients.

Usage: clients.py ADB_SERVER_PORT SERIAL. The phone has the tests' Notes app.
"""

import io
import sys

import adbutils
import uiautomator2
from uiautomator2.exceptions import UiObjectNotFoundError

NOTES = "com.example.notes"


def check_adbutils(device):
    assert device.prop.model == "Cartproof Simulator"
    assert tuple(device.window_size()) == (720, 1600)
    assert device.rotation() == 0
    assert device.is_screen_on()
    assert NOTES in device.list_packages()
    assert device.app_info(NOTES).version_name == "0.7"
    reply = device.shell2("echo out; false")
    assert (reply.output, reply.returncode) == ("out\n", 1)

    content = bytes(range(256)) * 300
    device.sync.push(io.BytesIO(content), "/sdcard/a/b.bin")
    assert device.sync.read_bytes("/sdcard/a/b.bin") == content
    assert "b.bin" in [entry.path for entry in device.sync.list("/sdcard/a")]

    device.app_start(NOTES)
    assert device.app_current().package == NOTES
    device.send_keys("it's $typed")
    assert device.screenshot(error_ok=False).convert("RGB").getpixel((20, 100)) == (1, 2, 3)


def check_uiautomator2(device):
    d = uiautomator2.connect(device)
    assert d.info["currentPackageName"] == NOTES
    assert d(text="it's $typed").wait(timeout=20)
    assert d.shell("uiautomator dump").exit_code == 137

    note = d(resourceId=NOTES + ":id/note")
    assert note.bounds() == (20, 100, 700, 200)
    note.set_text("שלום 😀")
    assert note.get_text() == "שלום 😀"
    d.clear_text()
    d.send_keys("pasted é")
    assert d(text="pasted é").wait(timeout=20)
    assert d.xpath('//*[@content-desc="Note"]').get_text() == "pasted é"
    assert d(className="android.widget.FrameLayout").child(description="Note").count == 1
    assert d.screenshot().size == (720, 1600)
    try:
        d.jsonrpc.objInfo(uiautomator2.Selector(text="nothing"))
    except UiObjectNotFoundError:
        pass
    else:
        raise AssertionError("an absent view was found")

    d.long_click(30, 110, 0.6)
    d.swipe(1, 900, 2, 300, steps=10)
    d.press("home")
    d(text="Settings").click(timeout=20)
    d(textContains="Airplane").click(timeout=20)
    assert d(checkable=True, checked=True).wait(timeout=20)
    assert NOTES in d.app_list_running()
    d.app_stop(NOTES)

    d.stop_uiautomator()
    assert "dumped to" in device.shell("until uiautomator dump; do sleep 0.05; done", timeout=20)


if __name__ == "__main__":
    phone = adbutils.AdbClient("127.0.0.1", int(sys.argv[1])).device(sys.argv[2])
    check_adbutils(phone)
    check_uiautomator2(phone)
