<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android"
    package="com.cartproof.store"
    android:versionCode="2"
    android:versionName="2.0">

    <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="34" />
    <uses-permission android:name="android.permission.INTERNET" />

    <!-- Debuggable, so that run-as can read the database. -->
    <application
        android:name=".StoreApplication"
        android:allowBackup="false"
        android:debuggable="true"
        android:icon="@mipmap/icon"
        android:label="Cartproof Store"
        android:networkSecurityConfig="@xml/network"
        android:theme="@style/Store">

        <activity
            android:name=".MainActivity"
            android:exported="true"
            android:launchMode="singleTask"
            android:screenOrientation="portrait"
            android:windowSoftInputMode="stateAlwaysHidden|adjustNothing">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
    </application>
</manifest>
