package com.cartproof.store;

import android.view.KeyEvent;

/**
 * Edits a node's text in place. The app does this itself so that keys can wait for a reply, and so
 * that no keyboard's corrections or dead keys change what was typed.
 */
final class Field {
  final Node node;
  /** The selection. When they are equal it is the cursor. */
  int from, to;

  Field(Node node) {
    this.node = node;
    moveTo(node.text.length());
  }

  void selectAll() {
    from = 0;
    to = node.text.length();
  }

  /** Replaces the selection with as much of the text as there is room for. */
  void insert(String text) {
    String before = node.text.substring(0, from);
    String after = node.text.substring(to);
    int room = Math.max(0, Wire.MAX_FIELD_LENGTH - before.length() - after.length());
    if (text.length() > room) {
      boolean splitsPair = room > 0 && Character.isHighSurrogate(text.charAt(room - 1));
      text = text.substring(0, splitsPair ? room - 1 : room);
    }
    node.text = before + text.replace('\n', ' ') + after;
    moveTo(before.length() + text.length());
  }

  /** The character is the one that the key types, or zero. */
  void press(int code, boolean control, int character) {
    String text = node.text;
    // The selection's ends, or else one character from the cursor.
    int left = from == to && from > 0 ? text.offsetByCodePoints(from, -1) : from;
    int right = from == to && to < text.length() ? text.offsetByCodePoints(to, 1) : to;
    switch (code) {
      case KeyEvent.KEYCODE_DEL:
        from = left;
        insert("");
        break;
      case KeyEvent.KEYCODE_FORWARD_DEL:
        to = right;
        insert("");
        break;
      case KeyEvent.KEYCODE_DPAD_LEFT:
        moveTo(left);
        break;
      case KeyEvent.KEYCODE_DPAD_RIGHT:
        moveTo(right);
        break;
      case KeyEvent.KEYCODE_MOVE_HOME:
        moveTo(0);
        break;
      case KeyEvent.KEYCODE_MOVE_END:
        moveTo(text.length());
        break;
      default:
        if (control && code == KeyEvent.KEYCODE_A) {
          selectAll();
        } else if (!control && character >= ' ') { // A dead key's is negative.
          insert(new String(Character.toChars(character)));
        }
    }
  }

  private void moveTo(int cursor) {
    from = cursor;
    to = cursor;
  }
}
