package com.cartproof.store;

/** The constants of the Go package backend/wire, whose doc.go is this app's contract. */
final class Wire {
  static final String ID_PREFIX = "com.cartproof.store:id/";
  static final String DATABASE = "store.db";
  static final String TOKEN_EXTRA = "token";
  static final String ROOT_ID = "root";
  static final int DEVICE_PORT = 8471;
  static final String BOOTSTRAP_PATH = "/app/bootstrap";
  static final String OPERATIONS_PATH = "/app/operations";
  static final String FONT_PATH = "/app/fonts/";
  static final String TYPES_DELETE = "\b";
  static final String TYPES_ENTER = "\n";
  static final int MAX_FIELD_LENGTH = 200;
  static final int WIDTH = 360;
  static final int HEIGHT = 760;
  static final int TOUCH_SLOP = 8;

  private Wire() {}
}
