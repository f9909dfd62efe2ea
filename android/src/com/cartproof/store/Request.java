package com.cartproof.store;

import org.json.JSONException;
import org.json.JSONObject;

/** One row of the outbox. */
final class Request {
  final String id, op, text;

  Request(String id, String op, String text) {
    this.id = id;
    this.op = op;
    this.text = text;
  }

  String toJson() throws JSONException {
    return new JSONObject().put("id", id).put("op", op).put("text", text).toString();
  }
}
