<?xml version="1.0" encoding="utf-8"?>
<resources>
    <color name="brand">#FF0F766E</color>

    <!-- No preview and no animation: Android may drop a tap that comes during either. -->
    <style name="Store" parent="android:Theme.Material.Light.NoActionBar">
        <item name="android:windowBackground">@android:color/white</item>
        <item name="android:statusBarColor">@android:color/black</item>
        <item name="android:windowDisablePreview">true</item>
        <item name="android:windowAnimationStyle">@null</item>
    </style>
</resources>
