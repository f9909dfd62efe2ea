package com.cartproof.store;

import android.app.Application;

/** Holds what must outlive the activity, which Android remakes at a change of configuration. */
public final class StoreApplication extends Application {
  final Shop shop = new Shop(new Database(this), new Fonts(this));
  final Input input = new Input(shop);
}
