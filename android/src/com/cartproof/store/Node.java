package com.cartproof.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** One component of a screen, as the backend laid it out. Lengths are in units. */
final class Node {
  enum Kind { GROUP, SCROLL, TEXT, BUTTON, TOGGLE, FIELD, IMAGE }

  final Kind kind;
  final String id, description, hint, tap, submit, align;
  /** The edges, from the window's corner and before any scrolling. */
  final int left, top, right, bottom;
  final boolean heading, checked, disabled, focused, bold, strike;
  final int fill, border, ink, radius, size, pad, lines;
  final List<Shape> art = new ArrayList<>();
  final List<Node> children = new ArrayList<>();
  /** Changes only in a field, as the user types. */
  String text;

  Node(JSONObject json, int parentLeft, int parentTop) throws JSONException {
    kind = Kind.valueOf(json.getString("kind").toUpperCase(Locale.ROOT));
    id = json.optString("id");
    text = json.optString("text");
    description = json.optString("desc");
    hint = json.optString("hint");
    tap = json.optString("tap");
    submit = json.optString("submit");
    align = json.optString("align");

    JSONArray box = json.getJSONArray("box");
    left = parentLeft + box.getInt(0);
    top = parentTop + box.getInt(1);
    right = left + box.getInt(2);
    bottom = top + box.getInt(3);

    heading = json.optBoolean("heading");
    checked = json.optBoolean("checked");
    disabled = json.optBoolean("disabled");
    focused = json.optBoolean("focused");
    bold = json.optBoolean("bold");
    strike = json.optBoolean("strike");

    fill = (int) json.optLong("fill");
    border = (int) json.optLong("border");
    ink = (int) json.optLong("ink");
    radius = json.optInt("radius");
    size = json.optInt("size");
    pad = json.optInt("pad");
    lines = Math.max(1, json.optInt("lines"));

    JSONArray shapes = json.optJSONArray("art");
    for (int i = 0; shapes != null && i < shapes.length(); i++) {
      art.add(new Shape(shapes.getJSONArray(i)));
    }
    for (JSONObject child : Json.objects(json, "children")) {
      children.add(new Node(child, left, top));
    }
  }

  boolean isClickable() {
    return !tap.isEmpty() || kind == Kind.FIELD;
  }

  /** How far a scroll node can move. */
  int overflow() {
    int end = bottom;
    for (Node child : children) {
      end = Math.max(end, child.bottom);
    }
    return end - bottom;
  }

  /** This node and all below it, in document order. */
  List<Node> all() {
    List<Node> all = new ArrayList<>();
    all.add(this);
    for (Node child : children) {
      all.addAll(child.all());
    }
    return all;
  }
}
