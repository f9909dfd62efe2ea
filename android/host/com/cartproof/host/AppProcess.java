package com.cartproof.host;

import android.app.Application;
import android.content.Intent;
import android.util.Log;
import com.cartproof.store.MainActivity;
import java.util.Iterator;
import java.util.Set;
import org.json.JSONException;
import org.json.JSONObject;
import org.junit.Test;
import org.robolectric.Robolectric;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.SQLiteMode;
import org.robolectric.shadows.ShadowLooper;

/** One life of the app's process, from the call "start" to the call "kill". It runs on Android's main thread. */
@Config(sdk = {26, 35})
@GraphicsMode(GraphicsMode.Mode.NATIVE)
@SQLiteMode(SQLiteMode.Mode.NATIVE)
public final class AppProcess {
  /** How often the main looper, which Robolectric keeps paused, runs between calls. */
  private static final long PUMP_MS = 20;

  private static final Channel CHANNEL = new Channel();
  private static final Network NETWORK = new Network();

  private final Application app = RuntimeEnvironment.getApplication();
  private ActivityController<MainActivity> activity;
  private boolean inFront;
  private volatile Throwable crash;

  @Test
  public void live() throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, cause) -> crash = cause);
    Set<Thread> others = Thread.getAllStackTraces().keySet();
    JSONObject call;
    while ((call = CHANNEL.next(PUMP_MS)) == null || !call.getString("op").equals("kill")) {
      pump();
      if (call != null) {
        CHANNEL.reply(answer(call));
      }
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!others.contains(thread) && thread.getClass().getPackage() == MainActivity.class.getPackage()) {
        thread.interrupt();
        thread.join();
      }
    }
    Storage.abandon();
    CHANNEL.reply(new JSONObject());
    if (activity != null) {
      activity.close(); // Frees the window, or every life would stay in memory.
    }
  }

  private void pump() {
    try {
      ShadowLooper.idleMainLooper();
    } catch (RuntimeException | Error e) {
      crash = e;
    }
  }

  private JSONObject answer(JSONObject call) throws JSONException {
    JSONObject reply = new JSONObject();
    try {
      perform(call, reply);
    } catch (Exception | Error e) {
      return reply.put("error", Log.getStackTraceString(e));
    }
    pump();
    return crash == null ? reply : reply.put("error", Log.getStackTraceString(crash));
  }

  private void perform(JSONObject call, JSONObject reply) throws JSONException {
    switch (call.getString("op")) {
      case "start" -> {
        RuntimeEnvironment.setQualifiers(call.getString("qualifiers"));
        Storage.mount(app, call.getString("dataDir"));
        NETWORK.route(call.getInt("devicePort"), call.getInt("hostPort"));
      }
      case "resume" -> resume(call.optJSONObject("extras"));
      case "pause" -> {
        inFront = false;
        activity.windowFocusChanged(false).pause().stop();
      }
      case "configure" -> {
        RuntimeEnvironment.setQualifiers(call.getString("qualifiers"));
        activity.recreate().windowFocusChanged(true);
      }
      case "touch" -> display().touch(call);
      case "key" -> display().key(call);
      case "copy" -> display().copy(call.optString("text"));
      case "setText" -> display().setText(call.getJSONArray("path"), call.optString("text"));
      case "tree" -> reply.put("tree", display().tree());
      case "draw" -> reply.put("png", display().picture());
      case "execute" -> Storage.execute(call.getString("text"));
      case "room" -> Storage.openWithRoom(app, call.getString("name"), call.getInt("version"), call.getString("hash"));
      default -> throw new IllegalArgumentException("unknown call " + call);
    }
  }

  private void resume(JSONObject extras) throws JSONException {
    Intent intent = new Intent(app, MainActivity.class);
    for (Iterator<String> names = (extras == null ? new JSONObject() : extras).keys(); names.hasNext(); ) {
      String name = names.next();
      intent.putExtra(name, extras.getString(name));
    }
    if (activity == null) {
      activity = Robolectric.buildActivity(MainActivity.class, intent).setup();
    } else if (inFront) {
      activity.pause().newIntent(intent).resume();
    } else {
      activity.restart().newIntent(intent).resume().visible();
    }
    activity.windowFocusChanged(true);
    inFront = true;
  }

  private Display display() {
    return new Display(activity.get());
  }
}
