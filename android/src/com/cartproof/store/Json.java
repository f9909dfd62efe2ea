package com.cartproof.store;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** What org.json lacks. */
final class Json {
  private Json() {}

  /** Reads a stream to its end, and closes it. */
  static JSONObject read(InputStream stream) throws IOException, JSONException {
    return new JSONObject(new String(bytes(stream), StandardCharsets.UTF_8));
  }

  static byte[] bytes(InputStream stream) throws IOException {
    try (InputStream in = stream) {
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      byte[] buffer = new byte[16384];
      for (int count; (count = in.read(buffer)) >= 0; ) {
        content.write(buffer, 0, count);
      }
      return content.toByteArray();
    }
  }

  /** The objects of an array member; none, if it is absent. */
  static List<JSONObject> objects(JSONObject parent, String name) throws JSONException {
    List<JSONObject> objects = new ArrayList<>();
    JSONArray array = parent.optJSONArray(name);
    for (int i = 0; array != null && i < array.length(); i++) {
      objects.add(array.getJSONObject(i));
    }
    return objects;
  }

  static List<String> strings(JSONArray array) throws JSONException {
    List<String> strings = new ArrayList<>();
    for (int i = 0; i < array.length(); i++) {
      strings.add(array.getString(i));
    }
    return strings;
  }
}
