package java.net;

import java.util.Arrays;

/**
 * The bodies of {@code Inet4AddressImpl}'s native methods. There is no network, but loggers, test reports and the
 * runtime's bean all ask what the machine is called.
 */
final class LocalHost {
    private static final String NAME = "localhost";

    private LocalHost() {}

    static String getLocalHostName(Inet4AddressImpl self) {
        return NAME;
    }

    static InetAddress[] lookupAllHostAddr(Inet4AddressImpl self, String name) {
        if (!name.equalsIgnoreCase(NAME)) {
            lookUpAnotherHost();
        }
        return new InetAddress[] {self.loopbackAddress()};
    }

    static String getHostByAddr(Inet4AddressImpl self, byte[] address) {
        if (!Arrays.equals(address, self.loopbackAddress().getAddress())) {
            lookUpAnotherHost();
        }
        return NAME;
    }

    /** The VM has no such native, and so ends the run with the name of the feature. */
    private static native void lookUpAnotherHost();
}
