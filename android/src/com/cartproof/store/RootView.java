package com.cartproof.store;

import android.content.Context;
import android.graphics.Canvas;
import android.view.Choreographer;
import android.view.View;
import android.view.ViewGroup;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.FrameLayout;
import java.util.ArrayList;

/** Shows the shop's page, and carries the marker. */
final class RootView extends ViewGroup implements Choreographer.FrameCallback {
  private static final int DIM = 0x99000000;
  /**
   * A change is laid out and drawn in the first frame, and handed to the display during the second.
   * Only then may the marker say idle, or a screenshot could still show the screen before it.
   */
  private static final int FRAMES_TO_SHOW = 3;

  private final Shop shop;
  private final Input input;
  private Scale scale = new Scale(Wire.WIDTH, Wire.HEIGHT);
  private PageViews views;
  private int framesLeft;

  RootView(Context context, Shop shop, Input input) {
    super(context);
    this.shop = shop;
    this.input = input;
    // The root holds the focus while no field does. Otherwise Android would answer Enter by
    // focusing the first field, and swallow the key.
    setFocusableInTouchMode(true);
    setDescendantFocusability(FOCUS_BEFORE_DESCENDANTS);
    setDefaultFocusHighlightEnabled(false);
    setImportantForAccessibility(IMPORTANT_FOR_ACCESSIBILITY_YES);
    setImportantForAutofill(IMPORTANT_FOR_AUTOFILL_NO_EXCLUDE_DESCENDANTS);
  }

  Scale scale() {
    return scale;
  }

  /** Brings the views up to date with the page. */
  void refresh() {
    markStale();
    if (views == null || views.page != shop.page()) {
      requestFocus();
      removeAllViews();
      views = new PageViews(getContext(), shop, scale);
      for (View layer : views.layers) {
        addView(layer);
      }
    }
    views.update();
    framesLeft = FRAMES_TO_SHOW;
    Choreographer.getInstance().postFrameCallback(this);
  }

  /** Keeps the marker busy until the next refresh has been shown. */
  void markStale() {
    Choreographer.getInstance().removeFrameCallback(this);
    setContentDescription(input.marker(false));
  }

  @Override
  public void doFrame(long nanos) {
    if (--framesLeft > 0) {
      Choreographer.getInstance().postFrameCallback(this);
    } else {
      setContentDescription(input.marker(true));
    }
  }

  @Override
  protected void onMeasure(int widthSpec, int heightSpec) {
    int width = MeasureSpec.getSize(widthSpec);
    int height = MeasureSpec.getSize(heightSpec);
    if (views != null && (width != scale.width || height != scale.height)) {
      scale = new Scale(width, height);
      views.resize(scale);
    }
    GroupView.measureEach(this);
    setMeasuredDimension(width, height);
  }

  @Override
  protected void onLayout(boolean changed, int left, int top, int right, int bottom) {
    GroupView.layOutEach(this);
  }

  @Override
  protected boolean drawChild(Canvas canvas, View child, long time) {
    if (child != getChildAt(0) && !views.page.screen.undimmed) {
      canvas.drawColor(DIM);
    }
    return super.drawChild(canvas, child, time);
  }

  /** Leaves out the layer under an overlay. Marking it unimportant would not hide it from UI dumps. */
  @Override
  public void addChildrenForAccessibility(ArrayList<View> out) {
    if (getChildCount() > 0) {
      out.add(getChildAt(getChildCount() - 1));
    }
  }

  @Override
  public CharSequence getAccessibilityClassName() {
    return FrameLayout.class.getName();
  }

  @Override
  public void onInitializeAccessibilityNodeInfo(AccessibilityNodeInfo info) {
    super.onInitializeAccessibilityNodeInfo(info);
    info.setViewIdResourceName(Wire.ID_PREFIX + Wire.ROOT_ID);
    info.setFocusable(false);
    info.setFocused(false);
  }
}
