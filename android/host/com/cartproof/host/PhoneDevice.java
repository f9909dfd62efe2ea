package com.cartproof.host;

import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.graphics.Rect;
import android.view.InputEvent;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import com.cartproof.server.Device;
import com.cartproof.server.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.robolectric.RuntimeEnvironment;

/** The simulated phone in the place of Android's system server, which Robolectric lacks. */
final class PhoneDevice implements Device, Server.Log, Server.Shell {
  private final Channel channel = new Channel();
  /** Android names a child by its view, though no view is in this process. */
  private final View anyView = new View(RuntimeEnvironment.getApplication());
  private final Map<AccessibilityNodeInfo, JSONObject> views = new IdentityHashMap<>();
  private final long started = System.nanoTime();
  private String packageName;

  PhoneDevice() throws InterruptedException, JSONException {
    channel.next(Long.MAX_VALUE); // Each question is the reply to a call, so the phone speaks first.
  }

  /** The fields are names and values by turns. */
  JSONObject ask(String question, Object... fields) {
    try {
      JSONObject asked = new JSONObject().put("Op", question);
      for (int i = 0; i < fields.length; i += 2) {
        asked.put((String) fields[i], fields[i + 1]);
      }
      channel.reply(new JSONObject().put("Ask", asked));
      return channel.next(Long.MAX_VALUE);
    } catch (IOException | InterruptedException | JSONException e) {
      throw new Error(e);
    }
  }

  static byte[] data(JSONObject answer) {
    return answer.isNull("data") ? new byte[0] : Base64.getDecoder().decode(answer.optString("data"));
  }

  @Override
  public boolean drainTo(ByteArrayOutputStream lines) {
    JSONObject answer = ask("log");
    lines.writeBytes(data(answer));
    return answer.optBoolean("ok");
  }

  @Override
  public void start(String command) {
    ask("shell", "Text", command);
  }

  @Override
  public boolean run(String input, String mark, int limitMillis, ByteArrayOutputStream stdout, ByteArrayOutputStream stderr) {
    JSONObject answer = ask("script", "Text", input, "Mark", mark, "Millis", limitMillis);
    if (answer.optBoolean("ok")) {
      stdout.writeBytes(data(answer));
      stderr.writeBytes(answer.optString("stderr").getBytes(StandardCharsets.UTF_8));
    }
    return answer.optBoolean("ok");
  }

  /** Like API 35, it has no stable insets, so the server must find the bars among the windows. */
  @Override
  public Screen screen() {
    JSONObject display = ask("screen").optJSONObject("display");
    Screen screen = new Screen();
    screen.size.set(display.optInt("Width"), display.optInt("Height"));
    screen.systemWindows.add(new Rect(0, 0, screen.size.x, display.optInt("Top")));
    screen.systemWindows.add(new Rect(0, screen.size.y - display.optInt("Bottom"), screen.size.x, screen.size.y));
    screen.keyboardTop = display.optInt("KeyboardTop");
    return screen;
  }

  @Override
  public boolean inject(InputEvent event, boolean sync) {
    if (event instanceof MotionEvent touch) {
      return ask("touch", "Action", touch.getAction(), "X", (double) touch.getX(), "Y", (double) touch.getY()).optBoolean("ok");
    }
    KeyEvent key = (KeyEvent) event;
    return ask("key", "Action", key.getAction(), "Code", key.getKeyCode(), "Meta", key.getMetaState()).optBoolean("ok");
  }

  @Override
  public KeyEvent[] keysFor(char character) {
    JSONArray keys = ask("keys", "Text", String.valueOf(character)).optJSONArray("keys");
    if (keys == null) {
      return null;
    }
    KeyEvent[] events = new KeyEvent[keys.length()];
    for (int i = 0; i < events.length; i++) {
      JSONObject key = keys.optJSONObject(i);
      int action = key.optBoolean("Up") ? KeyEvent.ACTION_UP : KeyEvent.ACTION_DOWN;
      events[i] = new KeyEvent(0, 0, action, key.optInt("Code"), 0, key.optInt("Meta"));
    }
    return events;
  }

  @Override
  public AccessibilityNodeInfo root() {
    views.clear();
    return nodeOf(readWindow());
  }

  @Override
  public AccessibilityNodeInfo child(AccessibilityNodeInfo parent, int index) {
    return nodeOf(views.get(parent).optJSONArray("Children").optJSONObject(index));
  }

  /** It knows a view by its id. */
  @Override
  public boolean refresh(AccessibilityNodeInfo node) {
    JSONObject view = find(readWindow(), node.getViewIdResourceName());
    if (view != null) {
      describe(view, node);
    }
    return view != null;
  }

  @Override
  public boolean setText(AccessibilityNodeInfo field, String text) {
    return ask("setText", "Text", text).optBoolean("ok");
  }

  /** The simulated phone sends no events. */
  @Override
  public long lastEvent() {
    return started;
  }

  @Override
  public Bitmap screenshot() {
    byte[] png = data(ask("screenshot"));
    return BitmapFactory.decodeByteArray(png, 0, png.length);
  }

  private JSONObject readWindow() {
    JSONObject window = ask("window");
    packageName = window.optString("package");
    return window.optJSONObject("root");
  }

  private static JSONObject find(JSONObject view, String id) {
    if (view == null || view.optString("ResourceID").equals(id)) {
      return view;
    }
    JSONObject found = null;
    for (int i = 0; found == null && i < childCount(view); i++) {
      found = find(view.optJSONArray("Children").optJSONObject(i), id);
    }
    return found;
  }

  private static int childCount(JSONObject view) {
    return view.isNull("Children") ? 0 : view.optJSONArray("Children").length();
  }

  private AccessibilityNodeInfo nodeOf(JSONObject view) {
    if (view == null) {
      return null;
    }
    AccessibilityNodeInfo node = AccessibilityNodeInfo.obtain();
    for (int i = 0; i < childCount(view); i++) {
      node.addChild(anyView, i);
    }
    describe(view, node);
    views.put(node, view);
    return node;
  }

  /** The view has the fields of the Go type app.View. */
  private void describe(JSONObject view, AccessibilityNodeInfo node) {
    JSONObject min = view.optJSONObject("Bounds").optJSONObject("Min");
    JSONObject max = view.optJSONObject("Bounds").optJSONObject("Max");
    node.setBoundsInScreen(new Rect(min.optInt("X"), min.optInt("Y"), max.optInt("X"), max.optInt("Y")));
    node.setVisibleToUser(true);
    node.setPackageName(packageName);
    node.setClassName(view.optString("Class"));
    node.setViewIdResourceName(view.optString("ResourceID"));
    node.setText(view.optString("Text"));
    node.setContentDescription(view.optString("Description"));
    node.setHintText(view.optString("Hint"));
    node.setShowingHintText(view.optString("Text").equals(view.optString("Hint")));
    node.setCheckable(view.optBoolean("Checkable"));
    node.setChecked(view.optBoolean("Checked"));
    node.setClickable(view.optBoolean("Clickable"));
    node.setLongClickable(view.optBoolean("LongClickable"));
    node.setFocusable(view.optBoolean("Focusable"));
    node.setFocused(view.optBoolean("Focused"));
    node.setEnabled(!view.optBoolean("Disabled"));
    node.setScrollable(view.optBoolean("Scrollable"));
    node.setPassword(view.optBoolean("Password"));
    node.setSelected(view.optBoolean("Selected"));
  }
}
