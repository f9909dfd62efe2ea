<?xml version="1.0" encoding="utf-8"?>
<network-security-config>
    <!-- The storefront is plain HTTP, at the device's end of a reverse tunnel. -->
    <domain-config cleartextTrafficPermitted="true">
        <domain includeSubdomains="false">127.0.0.1</domain>
    </domain-config>
</network-security-config>
