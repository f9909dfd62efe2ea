package com.cartproof.server;

import android.graphics.Point;
import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.Arrays;

/** Reads the active window's tree. Like Android's own dumper, it leaves out what the user cannot see. */
final class Nodes {
  /** One past each of the host's limits, so that it refuses the tree and does not take a part for the whole. */
  private static final int MAX_DEPTH = 1001, MAX_NODES = 200_001;

  private interface Visitor {
    /** Returns true to stop at this node. */
    boolean visit(AccessibilityNodeInfo node, int depth);
  }

  private final Device device;
  private int visited;
  private boolean sawFocusedField;

  Nodes(Device device) {
    this.device = device;
  }

  /** The tree in the protocol's form, which is empty if no window is active. */
  byte[] encode(Point screenSize) {
    Rect screen = new Rect(0, 0, screenSize.x, screenSize.y);
    sawFocusedField = false;
    Frame out = new Frame();
    String[] last = new String[6];
    Arrays.fill(last, "");
    Rect bounds = new Rect();
    walk(new Visitor() {
      @Override
      public boolean visit(AccessibilityNodeInfo node, int depth) {
        sawFocusedField |= isFocusedField(node);
        node.getBoundsInScreen(bounds);
        if (!bounds.intersect(screen)) {
          bounds.setEmpty();
        }
        int flags = bits(node.isClickable(), node.isLongClickable(), node.isCheckable(), node.isChecked(), node.isEnabled(),
            node.isFocusable(), node.isFocused(), node.isScrollable(), node.isPassword(), node.isSelected());
        String[] texts = {
          text(node.getText()), text(node.getContentDescription()), text(node.getHintText()),
          text(node.getViewIdResourceName()), text(node.getClassName()), text(node.getPackageName()),
        };
        boolean[] changed = new boolean[texts.length];
        for (int i = 0; i < texts.length; i++) {
          changed[i] = !texts[i].equals(last[i]);
        }
        out.numbers(depth, flags, bounds.left, bounds.top, bounds.right, bounds.bottom, bits(changed));
        for (int i = 0; i < texts.length; i++) {
          if (changed[i]) {
            out.text(last[i] = texts[i]);
          }
        }
        return false;
      }
    });
    return out.toByteArray();
  }

  /** Android's own search knows only ids that are resources of the APK. */
  AccessibilityNodeInfo withId(String id) {
    return walk(new Visitor() {
      @Override
      public boolean visit(AccessibilityNodeInfo node, int depth) {
        return id.equals(node.getViewIdResourceName());
      }
    });
  }

  AccessibilityNodeInfo focusedField() {
    return walk(new Visitor() {
      @Override
      public boolean visit(AccessibilityNodeInfo node, int depth) {
        return isFocusedField(node);
      }
    });
  }

  /** Whether the tree last encoded had one. */
  boolean sawFocusedField() {
    return sawFocusedField;
  }

  private static boolean isFocusedField(AccessibilityNodeInfo node) {
    return node.isFocused() && (node.isEditable() || text(node.getClassName()).endsWith("EditText"));
  }

  static String text(CharSequence text) {
    return text == null ? "" : text.toString();
  }

  /** Returns the node at which the visitor stopped, or null. */
  private AccessibilityNodeInfo walk(Visitor visitor) {
    visited = 0;
    AccessibilityNodeInfo root = device.root();
    return root == null ? null : walk(root, 1, visitor);
  }

  private AccessibilityNodeInfo walk(AccessibilityNodeInfo node, int depth, Visitor visitor) {
    visited++;
    if (visitor.visit(node, depth)) {
      return node;
    }
    for (int i = 0; i < node.getChildCount() && depth < MAX_DEPTH && visited < MAX_NODES; i++) {
      AccessibilityNodeInfo child = device.child(node, i);
      AccessibilityNodeInfo found = child != null && child.isVisibleToUser() ? walk(child, depth + 1, visitor) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static int bits(boolean... states) {
    int bits = 0;
    for (int i = 0; i < states.length; i++) {
      bits |= states[i] ? 1 << i : 0;
    }
    return bits;
  }
}
