package com.cartproof.host;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import android.app.Application;
import android.database.Cursor;
import android.database.sqlite.SQLiteDatabase;
import androidx.room.DatabaseConfiguration;
import androidx.room.RoomOpenHelper;
import androidx.sqlite.db.SupportSQLiteDatabase;
import androidx.sqlite.db.SupportSQLiteOpenHelper;
import androidx.sqlite.db.framework.FrameworkSQLiteOpenHelperFactory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.robolectric.util.ReflectionHelpers;

/** The app's databases, which live in the simulated phone's data folder. */
final class Storage {
  private Storage() {}

  static void mount(Application app, String dataDir) {
    ReflectionHelpers.setField(app.getBaseContext(), "mDatabasesDir", new File(dataDir, "databases"));
  }

  /** Runs a statement behind the app's back. */
  static void execute(String statement) {
    List<SQLiteDatabase> open = open();
    if (open.isEmpty()) {
      throw new IllegalStateException("the app has no database open");
    }
    try (Cursor rows = open.get(0).rawQuery(statement, null)) {
      rows.getCount();
    }
  }

  /** Closes them and leaves the files as SIGKILL would: SQLite makes no checkpoint of a file that was replaced. */
  static void abandon() throws IOException {
    for (SQLiteDatabase db : open()) {
      Path file = Path.of(db.getPath());
      if (Files.exists(file)) {
        Files.move(Files.copy(file, file.getParent().resolveSibling("copy")), file, ATOMIC_MOVE);
      }
      db.close();
    }
  }

  /** Opens a database as the Room library does for an app, and throws what Room throws if it refuses. */
  static void openWithRoom(Application app, String name, int version, String identityHash) {
    RoomOpenHelper.Delegate nothingToBuild = new RoomOpenHelper.Delegate(version) {
      @Override
      protected void createAllTables(SupportSQLiteDatabase db) {
        throw new IllegalStateException("Room found no database to open");
      }

      @Override
      protected void dropAllTables(SupportSQLiteDatabase db) {
        throw new IllegalStateException("Room would drop the tables");
      }

      @Override
      protected RoomOpenHelper.ValidationResult onValidateSchema(SupportSQLiteDatabase db) {
        throw new IllegalStateException("Room found no identity hash");
      }

      @Override
      protected void onCreate(SupportSQLiteDatabase db) {}

      @Override
      protected void onOpen(SupportSQLiteDatabase db) {}
    };
    RoomOpenHelper room = new RoomOpenHelper((DatabaseConfiguration) null, nothingToBuild, identityHash, identityHash);
    try (SupportSQLiteOpenHelper helper = new FrameworkSQLiteOpenHelperFactory()
        .create(SupportSQLiteOpenHelper.Configuration.builder(app).name(name).callback(room).build())) {
      helper.setWriteAheadLoggingEnabled(true);
      helper.getWritableDatabase();
    }
  }

  private static List<SQLiteDatabase> open() {
    List<SQLiteDatabase> all = ReflectionHelpers.callStaticMethod(SQLiteDatabase.class, "getActiveDatabases");
    return all.stream().filter(SQLiteDatabase::isOpen).toList();
  }
}
