package com.cartproof.store;

import android.content.Context;
import android.graphics.Canvas;
import android.graphics.Paint;
import android.graphics.Rect;
import android.view.View;
import android.view.ViewGroup;
import android.widget.FrameLayout;
import android.widget.HorizontalScrollView;
import android.widget.ScrollView;
import java.util.ArrayList;

/** Draws a group, a scroll node or a strip. Each child's tag is its frame, in pixels of this view. */
final class GroupView extends ViewGroup {
  private static final int BAR_COLOR = 0x99808080;
  private static final float BAR_UNITS = 3;

  private final Node node;
  private final Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);

  GroupView(Context context, Node node) {
    super(context);
    this.node = node;
    paint.setColor(BAR_COLOR);
  }

  static void measureEach(ViewGroup group) {
    for (int i = 0; i < group.getChildCount(); i++) {
      Rect frame = (Rect) group.getChildAt(i).getTag();
      group.getChildAt(i).measure(
          MeasureSpec.makeMeasureSpec(frame.width(), MeasureSpec.EXACTLY),
          MeasureSpec.makeMeasureSpec(frame.height(), MeasureSpec.EXACTLY));
    }
  }

  static void layOutEach(ViewGroup group) {
    for (int i = 0; i < group.getChildCount(); i++) {
      Rect frame = (Rect) group.getChildAt(i).getTag();
      group.getChildAt(i).layout(frame.left, frame.top, frame.right, frame.bottom);
    }
  }

  @Override
  protected void onMeasure(int widthSpec, int heightSpec) {
    measureEach(this);
    setMeasuredDimension(MeasureSpec.getSize(widthSpec), MeasureSpec.getSize(heightSpec));
  }

  @Override
  protected void onLayout(boolean changed, int left, int top, int right, int bottom) {
    layOutEach(this);
  }

  /** Adds a scroll bar that never fades, so that a screenshot shows that there is more. */
  @Override
  protected void dispatchDraw(Canvas canvas) {
    super.dispatchDraw(canvas);
    if (node.kind != Node.Kind.SCROLL || node.overflow() == 0) {
      return;
    }
    float units = node.bottom - node.top;
    float share = units / (units + node.overflow());
    float top = getScrollY() * (1 + share);
    float width = BAR_UNITS * getWidth() / (node.right - node.left);
    canvas.drawRoundRect(getWidth() - width, top, getWidth(), top + getHeight() * share, width / 2, width / 2, paint);
  }

  /** Keeps the backend's reading order, which Android would replace with its own sort by place. */
  @Override
  public void addChildrenForAccessibility(ArrayList<View> out) {
    for (int i = 0; i < getChildCount(); i++) {
      out.add(getChildAt(i));
    }
  }

  @Override
  public CharSequence getAccessibilityClassName() {
    if (node.kind == Node.Kind.STRIP) {
      return HorizontalScrollView.class.getName();
    }
    return (node.kind == Node.Kind.SCROLL ? ScrollView.class : FrameLayout.class).getName();
  }
}
