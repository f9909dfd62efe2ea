package com.cartproof.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Follows the crash log through one logcat process, which it starts again if that ends. */
public final class Logcat implements Server.Log {
  /** The shell ends logcat when its own stdin closes, which it does however the server dies. */
  private static final String SUPERVISOR = "\"$@\" & exec >&- 2>&-; read -r unused; kill $!";
  private static final int MAX_HELD = 64 << 10;

  private final List<String> command = new ArrayList<>(Arrays.asList("sh", "-c", SUPERVISOR, "sh"));
  private final StringBuilder held = new StringBuilder();
  private boolean following;
  private boolean overflowed;

  public Logcat(String... logcat) {
    command.addAll(Arrays.asList(logcat));
  }

  @Override
  public synchronized boolean drainTo(ByteArrayOutputStream lines) {
    byte[] text = held.toString().getBytes(UTF_8);
    lines.write(text, 0, text.length);
    held.setLength(0);
    boolean whole = following && !overflowed;
    overflowed = false;
    if (!following) {
      follow();
    }
    return whole;
  }

  private void follow() {
    Process logcat;
    try {
      logcat = new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      return; // Each reply tells of the gap, and the host reads the log itself.
    }
    following = true;
    Thread reader = new Thread("cartproof-logcat") {
      @Override
      public void run() {
        try (AutoCloseable stdin = logcat.getOutputStream();
            BufferedReader output = new BufferedReader(new InputStreamReader(logcat.getInputStream(), UTF_8))) {
          for (String line; (line = output.readLine()) != null; ) {
            hold(line);
          }
        } catch (Exception e) {
          // It has ended all the same.
        }
        synchronized (Logcat.this) {
          following = false;
        }
      }
    };
    reader.setDaemon(true);
    reader.start();
  }

  private synchronized void hold(String line) {
    overflowed |= held.length() > MAX_HELD;
    if (!overflowed) {
      held.append(line).append('\n');
    }
  }
}
