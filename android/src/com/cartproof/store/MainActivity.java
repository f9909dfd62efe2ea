package com.cartproof.store;

import android.app.Activity;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.Intent;
import android.graphics.PointF;
import android.os.Bundle;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.WindowManager;

/** The one activity. It shows the shop's page, and hands all input to {@link Input}. */
public final class MainActivity extends Activity {
  private Shop shop;
  private Input input;
  private RootView root;
  private final Runnable refresh = new Runnable() {
    @Override
    public void run() {
      root.refresh();
    }
  };

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    // With this flag no keyboard opens, and none gets to see, and swallow, a key before the app.
    getWindow().addFlags(
        WindowManager.LayoutParams.FLAG_ALT_FOCUSABLE_IM | WindowManager.LayoutParams.FLAG_KEEP_SCREEN_ON);
    StoreApplication app = (StoreApplication) getApplication();
    shop = app.shop;
    input = app.input;
    // An activity that is brought back gets its first intent again, whose session may be long over.
    boolean revived = saved != null || (getIntent().getFlags() & Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY) != 0;
    shop.open(revived ? "" : token(getIntent()));
    root = new RootView(this, shop, input);
    setContentView(root);
  }

  @Override
  protected void onNewIntent(Intent intent) {
    super.onNewIntent(intent);
    shop.open(token(intent));
  }

  @Override
  protected void onStart() {
    super.onStart();
    shop.observers.add(refresh);
    root.refresh();
  }

  @Override
  protected void onPause() {
    super.onPause();
    input.leave();
  }

  @Override
  protected void onStop() {
    super.onStop();
    shop.observers.remove(refresh);
    root.markStale();
  }

  @Override
  public boolean dispatchTouchEvent(MotionEvent event) {
    int[] corner = new int[2];
    root.getLocationInWindow(corner);
    input.touch(event.getActionMasked(), new PointF(event.getX() - corner[0], event.getY() - corner[1]), root.scale());
    return true;
  }

  @Override
  public boolean dispatchKeyEvent(KeyEvent event) {
    int code = event.getKeyCode();
    boolean pastes = code == KeyEvent.KEYCODE_PASTE || (code == KeyEvent.KEYCODE_V && event.isCtrlPressed());
    input.key(event, pastes && event.getAction() == KeyEvent.ACTION_DOWN ? clipboard() : null);
    return true;
  }

  private String clipboard() {
    ClipData clip = getSystemService(ClipboardManager.class).getPrimaryClip();
    return clip == null || clip.getItemCount() == 0 ? "" : clip.getItemAt(0).coerceToText(this).toString();
  }

  private static String token(Intent intent) {
    String token = intent.getStringExtra(Wire.TOKEN_EXTRA);
    return token == null ? "" : token;
  }
}
