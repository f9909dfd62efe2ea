package com.cartproof.store;

import android.graphics.Rect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** One component of a screen, as the backend laid it out. Lengths are in units. */
final class Node {
  enum Kind { GROUP, SCROLL, STRIP, TEXT, BUTTON, TOGGLE, FIELD, IMAGE, CHECK, RADIO, SWITCH, SELECT }

  final Kind kind;
  final String id, name, description, hint, tap, submit, more, types, align;
  /** The text as the backend sent it. */
  final String given;
  final List<String> sends;
  /** The edges, from the window's corner and before any scrolling. */
  final int left, top, right, bottom;
  final boolean heading, checked, disabled, focused, selected, replace, bold, strike;
  final int fill, border, ink, radius, size, pad, padStart, padEnd, lines, leastOffset;
  /** Where the art is, from this node's corner, or null if it has the whole box. */
  final Rect artBox;
  final List<Shape> art = new ArrayList<>();
  final List<Node> children = new ArrayList<>();
  /** Changes only in a field, as the user types. */
  String text;

  Node(JSONObject json, int parentLeft, int parentTop) throws JSONException {
    kind = Kind.valueOf(json.getString("kind").toUpperCase(Locale.ROOT));
    id = json.optString("id");
    text = json.optString("text");
    given = text;
    name = json.optString("name");
    description = json.optString("desc");
    hint = json.optString("hint");
    tap = json.optString("tap");
    submit = json.optString("submit");
    more = json.optString("more");
    leastOffset = json.optInt("least_offset");
    types = json.optString("types");
    sends = Json.strings(json.isNull("sends") ? new JSONArray() : json.getJSONArray("sends"));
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
    selected = json.optBoolean("selected");
    replace = json.optBoolean("replace");
    bold = json.optBoolean("bold");
    strike = json.optBoolean("strike");

    fill = (int) json.optLong("fill");
    border = (int) json.optLong("border");
    ink = (int) json.optLong("ink");
    radius = json.optInt("radius");
    size = json.optInt("size");
    pad = json.optInt("pad");
    padStart = json.optInt("pad_start");
    padEnd = json.optInt("pad_end");
    lines = Math.max(1, json.optInt("lines"));

    JSONArray at = json.optJSONArray("art_box");
    artBox = at == null ? null : new Rect(at.getInt(0), at.getInt(1), at.getInt(0) + at.getInt(2), at.getInt(1) + at.getInt(3));
    JSONArray shapes = json.optJSONArray("art");
    for (int i = 0; shapes != null && i < shapes.length(); i++) {
      art.add(new Shape(shapes.getJSONArray(i)));
    }
    for (JSONObject child : Json.objects(json, "children")) {
      children.add(new Node(child, left, top));
    }
  }

  boolean isClickable() {
    return !tap.isEmpty() || !types.isEmpty() || kind == Kind.FIELD;
  }

  boolean scrolls() {
    return kind == Kind.SCROLL || kind == Kind.STRIP;
  }

  /** The size of a scroll node or a strip, in the way that it moves. */
  int length() {
    return kind == Kind.STRIP ? right - left : bottom - top;
  }

  /** How far a scroll node or a strip can move. */
  int overflow() {
    int overflow = 0;
    for (Node child : children) {
      overflow = Math.max(overflow, kind == Kind.STRIP ? child.right - right : child.bottom - bottom);
    }
    return overflow;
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
