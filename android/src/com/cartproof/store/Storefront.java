package com.cartproof.store;

import android.util.Log;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import org.json.JSONException;

/** The app's only way to the backend: HTTP through the device's reverse tunnel. */
final class Storefront {
  private static final String LOG_TAG = "CartproofStore";
  private static final int TIMEOUT_MS = 15_000;
  private static final long FIRST_BACK_OFF_MS = 10;
  private static final long LONGEST_BACK_OFF_MS = 1000;

  private Storefront() {}

  /** One request, and the reading of its answer. */
  private interface Call<T> {
    T make(HttpURLConnection connection) throws IOException, JSONException;
  }

  static Reply post(String path, String token, String body) throws InterruptedException {
    return insist(path, new Call<Reply>() {
      @Override
      public Reply make(HttpURLConnection connection) throws IOException, JSONException {
        connection.setRequestMethod("POST");
        connection.setRequestProperty("Authorization", "Bearer " + token);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
          out.write(body.getBytes(StandardCharsets.UTF_8));
        }
        return new Reply(Json.read(answer(connection)));
      }
    });
  }

  static byte[] font(String name) throws InterruptedException {
    return insist(Wire.FONT_PATH + name, new Call<byte[]>() {
      @Override
      public byte[] make(HttpURLConnection connection) throws IOException {
        connection.setRequestProperty("Accept-Encoding", "identity");
        byte[] font = Json.bytes(answer(connection));
        if (font.length != connection.getContentLength()) {
          throw new IOException("the font was cut short");
        }
        return font;
      }
    });
  }

  /** Tries until it has an answer, so that a broken tunnel never looks like a tap that did nothing. */
  private static <T> T insist(String path, Call<T> call) throws InterruptedException {
    for (long wait = FIRST_BACK_OFF_MS; ; wait = Math.min(2 * wait, LONGEST_BACK_OFF_MS)) {
      try {
        return attempt(path, call);
      } catch (IOException | JSONException e) {
        Log.w(LOG_TAG, path + " will be sent again: " + e);
      }
      Thread.sleep(wait);
    }
  }

  private static <T> T attempt(String path, Call<T> call) throws IOException, JSONException {
    // An emulator may have a proxy, whose loopback is not ours.
    URL url = new URL("http", "127.0.0.1", Wire.DEVICE_PORT, path);
    HttpURLConnection connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    try {
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(TIMEOUT_MS);
      connection.setReadTimeout(TIMEOUT_MS);
      return call.make(connection);
    } catch (IOException e) {
      connection.disconnect(); // Only now: a good connection is kept for the next request.
      throw e;
    }
  }

  private static InputStream answer(HttpURLConnection connection) throws IOException {
    if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException("status " + connection.getResponseCode());
    }
    return connection.getInputStream();
  }
}
