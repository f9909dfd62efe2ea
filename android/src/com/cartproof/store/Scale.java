package com.cartproof.store;

import android.graphics.Rect;

/** Stretches units to the pixels of a window. */
final class Scale {
  final int width, height;
  /** The pixels in a unit. */
  final double x, y;

  Scale(int width, int height) {
    this.width = width;
    this.height = height;
    x = (double) width / Wire.WIDTH;
    y = (double) height / Wire.HEIGHT;
  }

  /** Rounds edges, not sizes, so that neighbours touch at any scale. */
  Rect box(Node node) {
    return new Rect(across(node.left), down(node.top), across(node.right), down(node.bottom));
  }

  int across(int units) {
    return (int) Math.round(units * x);
  }

  int down(int units) {
    return (int) Math.round(units * y);
  }

  /** For text and round things, which keep their shape. */
  float even(int units) {
    return (float) (units * Math.min(x, y));
  }
}
