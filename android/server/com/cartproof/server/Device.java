package com.cartproof.server;

import android.graphics.Bitmap;
import android.graphics.Point;
import android.graphics.Rect;
import android.view.InputEvent;
import android.view.KeyEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.ArrayList;
import java.util.List;

/** What the server asks of other processes. Robolectric has none, so its host has a Device of its own. */
public interface Device {
  /** The screen as it is now turned. */
  final class Screen {
    public final Point size = new Point();
    /** What the window manager keeps for the system bars. From API 35 it may report none. */
    public final Rect stableInsets = new Rect();
    public final List<Rect> systemWindows = new ArrayList<>();
    public int rotation;
    /** Zero while the soft keyboard is hidden. */
    public int keyboardTop;

    /** Adds each system window that is a strip along an edge to the stable insets. */
    Rect insets() {
      Rect insets = new Rect(stableInsets);
      for (Rect window : systemWindows) {
        if (window.width() >= size.x && window.height() < size.y / 4) {
          insets.top = Math.max(insets.top, window.top <= 0 ? window.bottom : 0);
          insets.bottom = Math.max(insets.bottom, window.bottom >= size.y ? size.y - window.top : 0);
        } else if (window.height() >= size.y && window.width() < size.x / 4) {
          insets.left = Math.max(insets.left, window.left <= 0 ? window.right : 0);
          insets.right = Math.max(insets.right, window.right >= size.x ? size.x - window.left : 0);
        }
      }
      return insets;
    }
  }

  Screen screen();

  /** With sync, it returns once a window has handled the event, and false if none has. */
  boolean inject(InputEvent event, boolean sync);

  /** The virtual keyboard's events for a character, or null. */
  KeyEvent[] keysFor(char character);

  /** The active window's root, or null. Neither it nor any node below it comes from an older read. */
  AccessibilityNodeInfo root();

  /** It may be null. */
  AccessibilityNodeInfo child(AccessibilityNodeInfo parent, int index);

  /** Reads a node again, and returns false if its view has gone. */
  boolean refresh(AccessibilityNodeInfo node);

  boolean setText(AccessibilityNodeInfo field, String text);

  /** When an accessibility event last came, by System.nanoTime. */
  long lastEvent();

  /** It may be null. */
  Bitmap screenshot();
}
