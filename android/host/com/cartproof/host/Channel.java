package com.cartproof.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.json.JSONException;
import org.json.JSONObject;

/** Calls and replies, a line of JSON each. Native code prints to stdout, so they have pipes of their own. */
final class Channel {
  private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
  private final OutputStream replies;

  Channel() {
    try {
      replies = new FileOutputStream("/dev/fd/4");
      BufferedReader in = new BufferedReader(new FileReader("/dev/fd/3", UTF_8));
      new Thread(() -> {
        in.lines().forEach(calls::add);
        Runtime.getRuntime().halt(0); // The phone has gone.
      }).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The next call, or null if none comes in time. */
  JSONObject next(long millis) throws InterruptedException, JSONException {
    String line = calls.poll(millis, TimeUnit.MILLISECONDS);
    return line == null ? null : new JSONObject(line);
  }

  void reply(JSONObject reply) throws IOException {
    replies.write((reply + "\n").getBytes(UTF_8));
  }
}
