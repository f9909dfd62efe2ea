package com.cartproof.store;

import android.graphics.Canvas;
import android.graphics.ColorFilter;
import android.graphics.Paint;
import android.graphics.PixelFormat;
import android.graphics.Rect;
import android.graphics.RectF;
import android.graphics.drawable.Drawable;

/** A node's background: its fill, border and art. */
final class Skin extends Drawable {
  private final Node node;
  private final Scale scale;
  private final Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);

  Skin(Node node, Scale scale) {
    this.node = node;
    this.scale = scale;
  }

  @Override
  public void draw(Canvas canvas) {
    RectF box = new RectF(getBounds());
    float radius = Math.min(scale.even(node.radius), Math.min(box.width(), box.height()) / 2);
    if (node.fill != 0) {
      paint.setStyle(Paint.Style.FILL);
      paint.setColor(node.fill);
      canvas.drawRoundRect(box, radius, radius, paint);
    }
    if (node.border != 0) {
      float half = Math.max(1, Math.round(scale.even(1))) / 2f;
      RectF line = new RectF(box);
      line.inset(half, half);
      paint.setStyle(Paint.Style.STROKE);
      paint.setStrokeWidth(2 * half);
      paint.setColor(node.border);
      canvas.drawRoundRect(line, Math.max(0, radius - half), Math.max(0, radius - half), paint);
    }
    drawArt(canvas, box, node.artBox);
  }

  private void drawArt(Canvas canvas, RectF box, Rect at) {
    if (at != null) {
      box.set(0, 0, scale.across(at.width()), scale.down(at.height()));
      box.offset(scale.across(at.left), scale.down(at.top));
    }
    float side = Math.min(box.width(), box.height());
    canvas.save();
    canvas.translate(box.centerX() - side / 2, box.centerY() - side / 2);
    for (Shape shape : node.art) {
      shape.draw(canvas, paint, side / Shape.CANVAS);
    }
    canvas.restore();
  }

  @Override
  public void setAlpha(int alpha) {}

  @Override
  public void setColorFilter(ColorFilter filter) {}

  @Override
  public int getOpacity() {
    return PixelFormat.TRANSLUCENT;
  }
}
