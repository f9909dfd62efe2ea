package com.cartproof.store;

import java.util.List;
import org.json.JSONException;
import org.json.JSONObject;

/** The storefront's answer to a request. */
final class Reply {
  final boolean refused;
  final List<JSONObject> changes;
  final Screen screen;
  final String screenJson;

  Reply(JSONObject json) throws JSONException {
    refused = json.optBoolean("refused");
    changes = Json.objects(json, "changes");
    screen = new Screen(json.getLong("revision"), json.getJSONObject("screen"));
    screenJson = json.getJSONObject("screen").toString();
  }
}
