<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="108dp"
    android:height="108dp"
    android:viewportWidth="160"
    android:viewportHeight="160">
    <path
        android:pathData="M48,57 L58,57 L68,92 L101,92 L109,67 L62,67"
        android:strokeColor="#FFFFFFFF"
        android:strokeLineCap="round"
        android:strokeLineJoin="round"
        android:strokeWidth="6" />
    <path
        android:fillColor="#FFFFFFFF"
        android:pathData="M66,105 a5.5,5.5 0 1,0 11,0 a5.5,5.5 0 1,0 -11,0 M92,105 a5.5,5.5 0 1,0 11,0 a5.5,5.5 0 1,0 -11,0" />
</vector>
