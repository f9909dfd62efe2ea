package com.cartproof.store;

import android.graphics.Point;
import android.graphics.Rect;
import android.text.TextUtils;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A screen, with what the user has done to it since it came. It outlives any activity. */
final class Page {
  final Screen screen;
  /** The field that has the focus, or null. */
  Field field;

  /** How far scroll nodes and strips have moved, in units. */
  private final Map<Node, Integer> offsets = new HashMap<>();
  /** The nodes whose state may outlast this screen, by their identity. */
  private final Map<String, Node> lasting = new HashMap<>();

  /** Takes over what survives of the previous page, which may be null. */
  Page(Screen screen, Page previous) {
    this.screen = screen;
    Page same = previous != null && previous.screen.key.equals(screen.key) ? previous : null;
    adopt(screen.root, same);
    if (screen.overlay != null) {
      adopt(screen.overlay, same);
    }
  }

  private void adopt(Node layer, Page previous) {
    for (Node node : layer.all()) {
      boolean isField = node.kind == Node.Kind.FIELD;
      Node before = null;
      if (node.scrolls() || (isField && !node.name.isEmpty())) {
        String identity = identity(layer, node.kind, node.name);
        lasting.put(identity, node);
        before = previous == null ? null : previous.lasting.get(identity);
      }
      if (before != null && !isField) {
        scroll(node, Math.max(previous.offset(before), node.leastOffset));
      } else if (before != null && !node.replace && node.given.equals(before.given)) {
        node.text = before.text;
      }
      boolean hadFocus = before != null && previous.focuses(before);
      if (isField && layer == screen.front() && (node.focused || hadFocus) && (field == null || !field.node.focused)) {
        field = new Field(node);
      }
    }
  }

  private String identity(Node layer, Node.Kind kind, String name) {
    return (layer == screen.overlay) + " " + kind + " " + name;
  }

  boolean focuses(Node node) {
    return field != null && field.node == node;
  }

  /** How many pixels a node has moved its children left and up. */
  Point shift(Node node, Scale scale) {
    return node.kind == Node.Kind.STRIP ? new Point(scale.across(offset(node)), 0) : new Point(0, scale.down(offset(node)));
  }

  private int offset(Node list) {
    return offsets.getOrDefault(list, 0);
  }

  /** Moves a scroll node or a strip. Returns the operation that this asks for, or an empty one. */
  String scroll(Node list, int units) {
    offsets.put(list, Math.max(0, Math.min(offset(list) + units, list.overflow())));
    return units > 0 && offset(list) == list.overflow() ? list.more : "";
  }

  /** What goes with a node's operation. */
  String textOf(Node node) {
    if (node.sends.isEmpty() && node.kind == Node.Kind.FIELD) {
      return node.text;
    }
    List<String> texts = new ArrayList<>();
    for (String name : node.sends) {
      Node source = lasting.get(identity(screen.front(), Node.Kind.FIELD, name));
      texts.add(source == null ? "" : source.text);
    }
    return TextUtils.join("\n", texts);
  }

  void replaceText(Node node, String text) {
    Field target = focuses(node) ? field : new Field(node);
    target.selectAll();
    target.insert(text);
  }

  /** The deepest enabled node at a pixel that takes a tap, or null. */
  Node targetAt(Scale scale, int x, int y) {
    return deepest(screen.front(), scale, x, y, null);
  }

  /** The scroll node or the strip at a pixel, or null. */
  Node listAt(Scale scale, int x, int y, Node.Kind kind) {
    return deepest(screen.front(), scale, x, y, kind);
  }

  boolean isBesideOverlay(Scale scale, int x, int y) {
    return screen.overlay != null && !scale.box(screen.overlay).contains(x, y);
  }

  private Node deepest(Node node, Scale scale, int x, int y, Node.Kind wanted) {
    Rect box = scale.box(node);
    if (!box.contains(x, y)) {
      return null;
    }
    Point shift = shift(node, scale);
    for (Node child : node.children) {
      Node found = deepest(child, scale, x + shift.x, y + shift.y, wanted);
      if (found != null) {
        return found;
      }
    }
    return (wanted != null ? node.kind == wanted : node.isClickable() && !node.disabled) ? node : null;
  }
}
