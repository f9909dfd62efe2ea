package com.cartproof.store;

import android.content.Context;
import android.database.DatabaseUtils;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteOpenHelper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONException;
import org.json.JSONObject;

/** Makes and opens the database as Room would, from the schema in Room's exported form. */
final class RoomFile extends SQLiteOpenHelper {
  /** The primary key's columns, for each table. */
  final Map<String, List<String>> keys = new LinkedHashMap<>();

  private final List<String> createStatements = new ArrayList<>();
  private final String identityHash;

  static RoomFile of(Context context) throws IOException, JSONException {
    return new RoomFile(context, Json.read(context.getAssets().open("schema.json")).getJSONObject("database"));
  }

  private RoomFile(Context context, JSONObject schema) throws JSONException {
    super(context, Wire.DATABASE, null, schema.getInt("version"));
    setWriteAheadLoggingEnabled(true);
    identityHash = schema.getString("identityHash");
    for (JSONObject entity : Json.objects(schema, "entities")) {
      String table = entity.getString("tableName");
      keys.put(table, Json.strings(entity.getJSONObject("primaryKey").getJSONArray("columnNames")));
      List<JSONObject> parts = Json.objects(entity, "indices");
      parts.add(0, entity);
      for (JSONObject part : parts) {
        createStatements.add(part.getString("createSql").replace("${TABLE_NAME}", table));
      }
    }
    createStatements.addAll(Json.strings(schema.getJSONArray("setupQueries")));
  }

  @Override
  public void onCreate(SQLiteDatabase db) {
    for (String statement : createStatements) {
      db.execSQL(statement);
    }
  }

  @Override
  public void onUpgrade(SQLiteDatabase db, int from, int to) {
    throw mismatch("version " + from);
  }

  @Override
  public void onOpen(SQLiteDatabase db) {
    String found = DatabaseUtils.stringForQuery(db, "SELECT max(identity_hash) FROM room_master_table WHERE id = 42", null);
    if (!identityHash.equals(found)) {
      throw mismatch("identity hash " + found);
    }
  }

  private static IllegalStateException mismatch(String found) {
    return new IllegalStateException("the database has " + found + ", of another schema; clear the app's data");
  }
}
