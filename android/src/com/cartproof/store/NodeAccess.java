package com.cartproof.store;

import android.os.Bundle;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;
import android.widget.Spinner;
import android.widget.Switch;

/** What accessibility sees of a node, and what it may do there. */
final class NodeAccess extends View.AccessibilityDelegate {
  private final Shop shop;
  private final Page page;
  private final Node node;

  NodeAccess(Shop shop, Node node) {
    this.shop = shop;
    this.page = shop.page();
    this.node = node;
  }

  @Override
  public void onInitializeAccessibilityNodeInfo(View view, AccessibilityNodeInfo info) {
    super.onInitializeAccessibilityNodeInfo(view, info);
    // Ids come from the backend, so they cannot be resources of the APK.
    if (!node.id.isEmpty()) {
      info.setViewIdResourceName(Wire.ID_PREFIX + node.id);
    }
    if (node.kind == Node.Kind.SWITCH) {
      info.setClassName(Switch.class.getName());
    } else if (node.kind == Node.Kind.SELECT) {
      info.setClassName(Spinner.class.getName());
    }
    info.setSelected(node.selected);
    if (node.heading) {
      info.setCollectionItemInfo(AccessibilityNodeInfo.CollectionItemInfo.obtain(0, 1, 0, 1, true));
    }
    if (node.scrolls() && (node.overflow() > 0 || !node.more.isEmpty())) {
      info.setScrollable(true);
      info.addAction(AccessibilityAction.ACTION_SCROLL_FORWARD);
      info.addAction(AccessibilityAction.ACTION_SCROLL_BACKWARD);
    }
  }

  /** Changes the page, never the view alone, which would then show what the app does not hold. */
  @Override
  public boolean performAccessibilityAction(View view, int action, Bundle arguments) {
    if (action == AccessibilityNodeInfo.ACTION_ACCESSIBILITY_FOCUS
        || action == AccessibilityNodeInfo.ACTION_CLEAR_ACCESSIBILITY_FOCUS) {
      return super.performAccessibilityAction(view, action, arguments);
    }
    // The node will be gone once a pending request has its reply, so its action cannot be held.
    if (shop.isWaiting() || shop.page() != page || node.disabled || !offers(action)) {
      return false;
    }
    shop.handle(new Runnable() {
      @Override
      public void run() {
        perform(action, arguments);
      }
    });
    return true;
  }

  private boolean offers(int action) {
    switch (action) {
      case AccessibilityNodeInfo.ACTION_CLICK:
        return node.isClickable();
      case AccessibilityNodeInfo.ACTION_FOCUS:
      case AccessibilityNodeInfo.ACTION_SET_TEXT:
        return node.kind == Node.Kind.FIELD;
      case AccessibilityNodeInfo.ACTION_SCROLL_FORWARD:
      case AccessibilityNodeInfo.ACTION_SCROLL_BACKWARD:
        return node.scrolls();
      default:
        return false;
    }
  }

  private void perform(int action, Bundle arguments) {
    if (action == AccessibilityNodeInfo.ACTION_SET_TEXT) {
      String key = AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE;
      page.replaceText(node, arguments == null ? "" : arguments.getCharSequence(key, "").toString());
    } else if (action == AccessibilityNodeInfo.ACTION_SCROLL_FORWARD) {
      shop.scroll(node, node.length());
    } else if (action == AccessibilityNodeInfo.ACTION_SCROLL_BACKWARD) {
      shop.scroll(node, -node.length());
    } else {
      shop.tap(node);
    }
  }
}
