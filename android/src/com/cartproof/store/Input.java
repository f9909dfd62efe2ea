package com.cartproof.store;

import android.graphics.PointF;
import android.view.KeyEvent;
import android.view.MotionEvent;
import java.util.Locale;
import java.util.Random;

/**
 * Turns fingers and keys into changes of the page, and counts them for the marker. The views get
 * neither: their timers and flings would make the outcome depend on the device's speed.
 */
final class Input {
  private final Shop shop;
  private final int run = new Random().nextInt();
  private int count;
  /** Where the finger went down, or null. */
  private PointF finger;
  private boolean keyDown;

  Input(Shop shop) {
    this.shop = shop;
  }

  /** The root view's description. */
  String marker(boolean drawn) {
    boolean busy = !drawn || shop.isWaiting() || finger != null || keyDown;
    return String.format(
        Locale.ROOT, "%s rev=%d inputs=%d run=%08x", busy ? "busy" : "idle", shop.page().screen.revision, count, run);
  }

  /** Takes an event at a pixel of the root view. Only a gesture's two ends matter. */
  void touch(int action, PointF at, Scale scale) {
    if (action != MotionEvent.ACTION_DOWN && action != MotionEvent.ACTION_UP && action != MotionEvent.ACTION_CANCEL) {
      return;
    }
    shop.handle(new Runnable() {
      @Override
      public void run() {
        if (action == MotionEvent.ACTION_DOWN) {
          finger = at;
          return;
        }
        if (action == MotionEvent.ACTION_UP && finger != null) {
          gesture(finger, at, scale);
        }
        finger = null;
        count++;
      }
    });
  }

  /** Edits on a press, and sends on a release. A press that pastes has the text, others null. */
  void key(KeyEvent event, String pasted) {
    int code = event.getKeyCode();
    if (KeyEvent.isModifierKey(code) || event.getAction() == KeyEvent.ACTION_MULTIPLE) {
      return;
    }
    boolean down = event.getAction() == KeyEvent.ACTION_DOWN;
    boolean control = event.isCtrlPressed();
    boolean canceled = event.isCanceled();
    int character = event.getUnicodeChar();
    shop.handle(new Runnable() {
      @Override
      public void run() {
        Field field = shop.page().field;
        keyDown = down;
        if (!down) {
          count++;
          if (!canceled) {
            release(code, field);
          }
        } else if (field != null && pasted != null) {
          field.insert(pasted);
        } else if (field != null) {
          field.press(code, control, character);
        }
      }
    });
  }

  /** Forgets what is pressed, as its release will go to another window. */
  void leave() {
    shop.handle(new Runnable() {
      @Override
      public void run() {
        finger = null;
        keyDown = false;
      }
    });
  }

  private void gesture(PointF from, PointF to, Scale scale) {
    Page page = shop.page();
    double across = (from.x - to.x) / scale.x;
    double down = (from.y - to.y) / scale.y;
    int x = (int) from.x;
    int y = (int) from.y;
    if (Math.hypot(across, down) > Wire.TOUCH_SLOP) {
      Node strip = page.listAt(scale, x, y, Node.Kind.STRIP);
      Node list = page.listAt(scale, x, y, Node.Kind.SCROLL);
      if (strip != null && Math.abs(across) > Math.abs(down)) {
        shop.scroll(strip, (int) Math.round(across));
      } else if (list != null) {
        shop.scroll(list, (int) Math.round(down));
      }
    } else if (page.isBesideOverlay(scale, x, y)) {
      shop.send(page.screen.outside, "");
    } else {
      Node target = page.targetAt(scale, x, y);
      if (target != null) {
        shop.tap(target);
      }
    }
  }

  private void release(int code, Field field) {
    if (code == KeyEvent.KEYCODE_BACK) {
      shop.send(shop.page().screen.back, "");
    } else if (field != null && (code == KeyEvent.KEYCODE_ENTER || code == KeyEvent.KEYCODE_NUMPAD_ENTER)) {
      shop.submit(field);
    }
  }
}
