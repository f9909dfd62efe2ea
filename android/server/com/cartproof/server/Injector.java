package com.cartproof.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import java.util.List;
import java.util.Locale;

/** Performs input, and returns only when a window has handled it. */
final class Injector {
  private static final long MOVE_MS = 16;
  /** A field may shorten or reformat its text, so it is not awaited for long. */
  private static final long TEXT_SHOWN_MS = 500;

  private final Device device;
  private final Nodes nodes;
  private boolean refused;

  Injector(Device device, Nodes nodes) {
    this.device = device;
    this.nodes = nodes;
  }

  /** Stops at the first input that is not delivered, and names it. Otherwise it returns "". */
  String perform(List<Request.Input> inputs) throws InterruptedException {
    refused = false;
    for (Request.Input input : inputs) {
      String name = input.kind.name().toLowerCase(Locale.ROOT);
      try {
        if (!perform(input)) {
          return "no window took its " + name;
        }
      } catch (RuntimeException e) {
        return "its " + name + " failed with " + e;
      }
    }
    return "";
  }

  /** Whether the last inputs stopped at text that a field refused, and that left it as it was. */
  boolean wasRefused() {
    return refused;
  }

  private boolean perform(Request.Input input) throws InterruptedException {
    switch (input.kind) {
      case TOUCH:
        return touch(input);
      case PRESS:
        for (int i = 0; i < input.times; i++) {
          if (!keys(new KeyEvent(KeyEvent.ACTION_DOWN, input.key), new KeyEvent(KeyEvent.ACTION_UP, input.key))) {
            return false;
          }
        }
        return true;
      case TYPE:
        for (char character : input.text.toCharArray()) {
          KeyEvent[] events = device.keysFor(character);
          if (events == null || !keys(events)) {
            return false;
          }
        }
        return true;
      case PAUSE:
        Thread.sleep(input.millis);
        return true;
      default:
        return setText(input.text, input.kind == Request.Kind.APPEND_TEXT);
    }
  }

  private boolean touch(Request.Input input) throws InterruptedException {
    long down = SystemClock.uptimeMillis();
    if (!finger(down, MotionEvent.ACTION_DOWN, input.fromX, input.fromY)) {
      return false;
    }
    boolean moves = input.fromX != input.toX || input.fromY != input.toY;
    long start = System.nanoTime();
    for (double part = 0; input.millis > 0 && part < 1; ) {
      Thread.sleep(moves ? MOVE_MS : input.millis);
      part = Math.min(1, (double) (System.nanoTime() - start) / MILLISECONDS.toNanos(input.millis));
      if (moves) {
        finger(down, MotionEvent.ACTION_MOVE, input.fromX + (input.toX - input.fromX) * part, input.fromY + (input.toY - input.fromY) * part);
      }
    }
    // A tap acts as it ends. A long press or a swipe may rightly have closed its window by then.
    return finger(down, MotionEvent.ACTION_UP, input.toX, input.toY) || input.millis > 0;
  }

  private boolean finger(long down, int action, double x, double y) {
    MotionEvent.PointerProperties finger = new MotionEvent.PointerProperties();
    finger.id = 0;
    finger.toolType = MotionEvent.TOOL_TYPE_FINGER;
    MotionEvent.PointerCoords at = new MotionEvent.PointerCoords();
    at.x = (float) x;
    at.y = (float) y;
    at.pressure = action == MotionEvent.ACTION_UP ? 0 : 1;
    at.size = 1;
    MotionEvent event = MotionEvent.obtain(down, SystemClock.uptimeMillis(), action, 1, new MotionEvent.PointerProperties[] {finger},
        new MotionEvent.PointerCoords[] {at}, 0, 0, 1, 1, 0, 0, InputDevice.SOURCE_TOUCHSCREEN, 0);
    try {
      return device.inject(event, action != MotionEvent.ACTION_MOVE);
    } finally {
      event.recycle();
    }
  }

  /** Each event gets the time of its sending, as Android drops old ones. All are sent, so that no key stays down. */
  private boolean keys(KeyEvent... events) {
    long down = SystemClock.uptimeMillis();
    boolean delivered = true;
    for (KeyEvent key : events) {
      delivered &= device.inject(new KeyEvent(down, SystemClock.uptimeMillis(), key.getAction(), key.getKeyCode(), 0,
          key.getMetaState(), KeyCharacterMap.VIRTUAL_KEYBOARD, 0, 0, InputDevice.SOURCE_KEYBOARD), true);
    }
    return delivered;
  }

  private boolean setText(String text, boolean append) throws InterruptedException {
    AccessibilityNodeInfo field = nodes.focusedField();
    if (field == null) {
      return false;
    }
    String before = held(field);
    String wanted = (append ? before : "") + text;
    if (!device.setText(field, wanted)) {
      // The action also fails if the app is too slow to answer. Its main thread takes this read after it, though.
      refused = device.refresh(field) && held(field).equals(before);
      return false;
    }
    // No marker counts this edit, so nothing else would show that the screen has caught up with it.
    long end = System.nanoTime() + MILLISECONDS.toNanos(TEXT_SHOWN_MS);
    while (device.refresh(field) && !held(field).equals(wanted) && end - System.nanoTime() > 0) {
      Thread.sleep(Server.POLL_MS);
    }
    return true;
  }

  private static String held(AccessibilityNodeInfo field) {
    return field.isShowingHintText() ? "" : Nodes.text(field.getText());
  }
}
