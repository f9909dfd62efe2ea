package com.cartproof.host;

import android.app.Activity;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Rect;
import android.os.Bundle;
import android.os.SystemClock;
import android.view.InputDevice;
import android.view.InputEvent;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** An activity's window, from the system's side: input goes in, and pixels and accessibility nodes come out. */
final class Display {
  private final Activity activity;
  private final View decor;

  Display(Activity activity) {
    this.activity = activity;
    decor = activity.getWindow().getDecorView();
  }

  void touch(JSONObject call) throws JSONException {
    long now = SystemClock.uptimeMillis();
    MotionEvent event = MotionEvent.obtain(
        now - call.optLong("elapsed"), now, call.optInt("action"), (float) call.optDouble("x", 0), (float) call.optDouble("y", 0), 0);
    event.setSource(InputDevice.SOURCE_TOUCHSCREEN);
    inject(event);
  }

  void key(JSONObject call) throws JSONException {
    long now = SystemClock.uptimeMillis();
    inject(new KeyEvent(now, now, call.optInt("action"), call.getInt("code"), call.optInt("repeat"), call.optInt("meta"),
        KeyCharacterMap.VIRTUAL_KEYBOARD, 0, 0, InputDevice.SOURCE_KEYBOARD) {
      /** Robolectric has no real key character map, so the phone's answers. */
      @Override
      public int getUnicodeChar(int meta) {
        return call.optInt("rune");
      }
    });
  }

  void copy(String text) {
    activity.getSystemService(ClipboardManager.class).setPrimaryClip(ClipData.newPlainText("", text));
  }

  /** The PNG file, in base64. */
  String picture() {
    Bitmap bitmap = Bitmap.createBitmap(decor.getWidth(), decor.getHeight(), Bitmap.Config.ARGB_8888);
    decor.draw(new Canvas(bitmap));
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    bitmap.compress(Bitmap.CompressFormat.PNG, 100, png);
    bitmap.recycle();
    return Base64.getEncoder().encodeToString(png.toByteArray());
  }

  /** The nodes from the app's own root down, as the fields of the Go type app.View. */
  JSONObject tree() throws JSONException {
    return describe(root(), 0);
  }

  /** Performs ACTION_SET_TEXT on the view at the end of a path of indexes. */
  void setText(JSONArray path, String text) throws JSONException {
    View view = root();
    for (int i = 0; i < path.length(); i++) {
      view = children(view).get(path.getInt(i));
    }
    Bundle arguments = new Bundle();
    arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
    if (!view.performAccessibilityAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments)) {
      throw new IllegalStateException("the view refused ACTION_SET_TEXT");
    }
  }

  /** Goes through the window's whole input pipeline, with its rules for focus and touch mode. */
  private void inject(InputEvent event) {
    decor.getViewRootImpl().dispatchInputEvent(event);
  }

  private View root() {
    return children(activity.findViewById(android.R.id.content)).get(0);
  }

  private static List<View> children(View view) {
    ArrayList<View> children = new ArrayList<>();
    view.addChildrenForAccessibility(children);
    return children;
  }

  /** Gives null for a view that is out of sight, which uiautomator leaves out too. */
  private static JSONObject describe(View view, int index) throws JSONException {
    AccessibilityNodeInfo info = view.createAccessibilityNodeInfo();
    if (!info.isVisibleToUser()) {
      return null;
    }
    JSONArray visible = new JSONArray();
    List<View> children = children(view);
    for (int i = 0; i < children.size(); i++) {
      JSONObject child = describe(children.get(i), i);
      if (child != null) {
        visible.put(child);
      }
    }
    Rect bounds = new Rect();
    info.getBoundsInScreen(bounds);
    return new JSONObject()
        .put("Index", index)
        .put("Class", text(info.getClassName()))
        .put("ResourceID", text(info.getViewIdResourceName()))
        .put("Text", text(info.getText()))
        .put("Description", text(info.getContentDescription()))
        .put("Hint", text(info.getHintText()))
        .put("Bounds", new JSONObject().put("Min", point(bounds.left, bounds.top)).put("Max", point(bounds.right, bounds.bottom)))
        .put("Checkable", info.isCheckable())
        .put("Checked", info.isChecked())
        .put("Clickable", info.isClickable())
        .put("LongClickable", info.isLongClickable())
        .put("Focusable", info.isFocusable())
        .put("Focused", info.isFocused())
        .put("Disabled", !info.isEnabled())
        .put("Scrollable", info.isScrollable())
        .put("Password", info.isPassword())
        .put("Selected", info.isSelected())
        .put("Children", visible);
  }

  private static JSONObject point(int x, int y) throws JSONException {
    return new JSONObject().put("X", x).put("Y", y);
  }

  private static String text(CharSequence text) {
    return Objects.toString(text, "");
  }
}
