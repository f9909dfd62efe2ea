package com.cartproof.store;

import android.content.Context;
import android.graphics.Typeface;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The fonts that screens name. The APK holds none: each comes from the storefront, once. */
final class Fonts {
  private final Context context;
  private final Map<String, Typeface> loaded = new ConcurrentHashMap<>();

  Fonts(Context context) {
    this.context = context;
  }

  /** Gives a screen its fonts. It may wait for the network, so it is for a job's thread. */
  void supply(Screen screen) throws InterruptedException, IOException {
    if (!screen.face.isEmpty()) {
      screen.regular = load(screen.face + "-regular");
      screen.bold = load(screen.face + "-bold");
    }
  }

  private Typeface load(String name) throws InterruptedException, IOException {
    if (!loaded.containsKey(name)) {
      File file = new File(context.getCacheDir(), name);
      if (!file.exists()) {
        byte[] font = Storefront.font(name);
        // The process may be killed at any moment, and must not leave half a font.
        File draft = File.createTempFile(name, null, file.getParentFile());
        try (FileOutputStream out = new FileOutputStream(draft)) {
          out.write(font);
        }
        if (!draft.renameTo(file)) {
          throw new IOException("cannot store " + file);
        }
      }
      loaded.put(name, Typeface.createFromFile(file));
    }
    return loaded.get(name);
  }
}
