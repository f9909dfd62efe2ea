package com.cartproof.store;

import android.graphics.Typeface;
import org.json.JSONException;
import org.json.JSONObject;

/** A page of the store, at one revision of the session. */
final class Screen {
  final long revision;
  final String key, back, outside, face;
  final boolean undimmed;
  final Node root;
  /** A dialog, sheet, drawer or drop-down, or null. */
  final Node overlay;
  /** The fonts of the face. A job sets them before the screen is shown. */
  Typeface regular = Typeface.DEFAULT, bold = Typeface.DEFAULT_BOLD;

  Screen(long revision, JSONObject json) throws JSONException {
    this.revision = revision;
    key = json.optString("key");
    back = json.optString("back");
    outside = json.optString("outside");
    face = json.optString("face");
    undimmed = json.optBoolean("undimmed");
    root = new Node(json.getJSONObject("root"), 0, 0);
    overlay = json.isNull("overlay") ? null : new Node(json.getJSONObject("overlay"), 0, 0);
  }

  /** The layer that takes input and is in the accessibility tree. */
  Node front() {
    return overlay == null ? root : overlay;
  }

  /** A screen of the app's own, for when it has none from the backend. */
  static Screen notice(String text) {
    String whole = "box: [0, 0, " + Wire.WIDTH + ", " + Wire.HEIGHT + "]";
    String label = "{kind: text, " + whole + ", text: " + JSONObject.quote(text)
        + ", ink: 0xFF555555, size: 16, align: center, pad: 24, lines: 3}";
    try {
      return new Screen(0, new JSONObject("{root: {kind: group, " + whole + ", children: [" + label + "]}}"));
    } catch (JSONException e) {
      throw new AssertionError(e);
    }
  }
}
