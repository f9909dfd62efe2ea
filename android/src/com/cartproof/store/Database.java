package com.cartproof.store;

import android.content.Context;
import android.database.Cursor;
import android.database.sqlite.SQLiteDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * The app's rows. Never for the main thread. A job that was replaced is interrupted, and from then
 * on every call refuses it, so it cannot write into the session that took its place.
 */
final class Database {
  private static final String OUTBOX = "outbox", SESSION = "session";

  /** The one row of the table session. */
  static final class Session {
    final String token;
    final Screen screen;

    Session(String token, Screen screen) {
      this.token = token;
      this.screen = screen;
    }
  }

  private final Context context;
  private RoomFile file;

  Database(Context context) {
    this.context = context;
  }

  /** The stored session, or null. */
  synchronized Session session() throws InterruptedException, IOException, JSONException {
    try (Cursor row = open().rawQuery("SELECT token, revision, screen FROM session", null)) {
      if (!row.moveToFirst()) {
        return null;
      }
      return new Session(row.getString(0), new Screen(row.getLong(1), new JSONObject(row.getString(2))));
    }
  }

  synchronized List<Request> pending() throws InterruptedException, IOException, JSONException {
    List<Request> pending = new ArrayList<>();
    try (Cursor row = open().rawQuery("SELECT id, op, text FROM outbox WHERE state = 'pending' ORDER BY seq", null)) {
      while (row.moveToNext()) {
        pending.add(new Request(row.getString(0), row.getString(1), row.getString(2)));
      }
    }
    return pending;
  }

  synchronized void enqueue(Request request) throws InterruptedException, IOException, JSONException {
    open().execSQL(
        "INSERT INTO outbox (id, op, text, state) VALUES (?, ?, ?, 'pending')",
        new Object[] {request.id, request.op, request.text});
  }

  synchronized void clear() throws InterruptedException, IOException, JSONException {
    SQLiteDatabase db = open();
    db.beginTransactionNonExclusive();
    try {
      for (String table : file.keys.keySet()) {
        db.execSQL("DELETE FROM " + quote(table));
      }
      db.setTransactionSuccessful();
    } finally {
      db.endTransaction();
    }
  }

  /** Stores a reply and closes its request, which a bootstrap lacks, in one transaction. */
  synchronized void apply(String token, Reply reply, Request request)
      throws InterruptedException, IOException, JSONException {
    SQLiteDatabase db = open();
    db.beginTransactionNonExclusive();
    try {
      for (JSONObject change : reply.changes) {
        change(db, change);
      }
      db.execSQL(
          "INSERT OR REPLACE INTO session (id, token, revision, screen) VALUES (1, ?, ?, ?)",
          new Object[] {token, reply.screen.revision, reply.screenJson});
      if (request != null) {
        db.execSQL("UPDATE outbox SET state = ? WHERE id = ?", new Object[] {reply.refused ? "refused" : "done", request.id});
      }
      db.setTransactionSuccessful();
    } finally {
      db.endTransaction();
    }
  }

  private void change(SQLiteDatabase db, JSONObject change) throws JSONException {
    String table = change.getString("table");
    if (!file.keys.containsKey(table) || table.equals(OUTBOX) || table.equals(SESSION)) {
      throw new IllegalArgumentException("a reply changes " + table + ", which is not a mirrored table");
    }
    JSONObject row = change.getJSONObject("row");
    boolean delete = change.optBoolean("delete");
    List<String> columns = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (String column : delete ? file.keys.get(table) : Json.strings(row.names())) {
      Object value = row.get(column);
      columns.add(quote(column));
      values.add(value == JSONObject.NULL ? null : value);
    }
    String names = "(" + String.join(", ", columns) + ")";
    String marks = "(" + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")";
    String statement = delete
        ? "DELETE FROM " + quote(table) + " WHERE " + String.join(" = ? AND ", columns) + " = ?"
        : "INSERT OR REPLACE INTO " + quote(table) + " " + names + " VALUES " + marks;
    db.execSQL(statement, values.toArray());
  }

  private SQLiteDatabase open() throws InterruptedException, IOException, JSONException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (file == null) {
      file = RoomFile.of(context);
    }
    return file.getWritableDatabase();
  }

  private static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
