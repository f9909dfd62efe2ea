package com.cartproof.server;

import android.graphics.Bitmap;
import java.io.ByteArrayOutputStream;

/** Makes the file of a screenshot. Encoding is the cost, so it shrinks the picture first. */
final class Pictures {
  private Pictures() {}

  /** The file is empty if there is no screenshot. A quality of zero makes a PNG. */
  static byte[] encode(Bitmap picture, Request request) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    if (picture == null) {
      return file.toByteArray();
    }
    if (picture.getConfig() == Bitmap.Config.HARDWARE) {
      picture = replace(picture, picture.copy(Bitmap.Config.ARGB_8888, false));
    }
    int longer = Math.max(picture.getWidth(), picture.getHeight());
    int width = picture.getWidth(), height = picture.getHeight(), jpegQuality = request.jpegQuality;
    if (request.exactWidth > 0 && request.exactHeight > 0) {
      width = request.exactWidth;
      height = request.exactHeight;
    } else if (request.maxSide > 0 && longer > request.maxSide) {
      width = Math.max(1, (width * request.maxSide + longer / 2) / longer);
      height = Math.max(1, (height * request.maxSide + longer / 2) / longer);
    }
    // By halves at most: the filter reads four pixels, and skipping any breaks up small text.
    while (picture.getWidth() != width || picture.getHeight() != height) {
      picture = replace(picture, Bitmap.createScaledBitmap(
          picture, Math.max(width, picture.getWidth() / 2), Math.max(height, picture.getHeight() / 2), true));
    }
    boolean whole = picture.compress(jpegQuality > 0 ? Bitmap.CompressFormat.JPEG : Bitmap.CompressFormat.PNG, jpegQuality, file);
    picture.recycle();
    return whole ? file.toByteArray() : new byte[0];
  }

  private static Bitmap replace(Bitmap old, Bitmap made) {
    old.recycle();
    return made;
  }
}
