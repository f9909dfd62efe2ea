package com.cartproof.store;

import android.graphics.Rect;

/** A screen, with what the user has done to it since it came. It outlives any activity. */
final class Page {
  final Screen screen;
  /** How far the scroll node has moved, in units. */
  int offset;
  /** The field that has the focus, or null. */
  Field field;

  /** Keeps the offset of the previous page, which may be null, if that had the same key. */
  Page(Screen screen, Page previous) {
    this.screen = screen;
    if (previous != null && previous.screen.key.equals(screen.key)) {
      for (Node node : screen.root.all()) {
        if (node.kind == Node.Kind.SCROLL) {
          scroll(node, previous.offset);
        }
      }
    }
    for (Node node : screen.front().all()) {
      if (field == null && node.kind == Node.Kind.FIELD && node.focused) {
        field = new Field(node);
      }
    }
  }

  void scroll(Node list, int units) {
    offset = Math.max(0, Math.min(offset + units, list.overflow()));
  }

  void replaceText(Node node, String text) {
    Field target = field != null && field.node == node ? field : new Field(node);
    target.selectAll();
    target.insert(text);
  }

  /** The deepest enabled node at a pixel that takes a tap, or null. */
  Node targetAt(Scale scale, int x, int y) {
    return deepest(screen.front(), scale, x, y, false);
  }

  /** The scroll node at a pixel, or null. */
  Node listAt(Scale scale, int x, int y) {
    return deepest(screen.front(), scale, x, y, true);
  }

  private Node deepest(Node node, Scale scale, int x, int y, boolean wantList) {
    Rect box = scale.box(node);
    if (!box.contains(x, y)) {
      return null;
    }
    boolean isList = node.kind == Node.Kind.SCROLL;
    for (Node child : node.children) {
      Node found = deepest(child, scale, x, isList ? y + scale.down(offset) : y, wantList);
      if (found != null) {
        return found;
      }
    }
    return (wantList ? isList : node.isClickable() && !node.disabled) ? node : null;
  }
}
