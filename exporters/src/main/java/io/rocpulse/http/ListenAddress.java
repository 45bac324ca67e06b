package io.rocpulse.http;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the server listens.
 *
 * @param host a name or an address, without brackets
 * @param port 0 for any free one
 */
public record ListenAddress(String host, int port) {
    private static final Pattern TEXT = Pattern.compile("(?:\\[([\\p{XDigit}.]*:[\\w:.%-]+)]|([\\w.-]*)):(\\d{1,5})");
    private static final String EVERY_INTERFACE = "0.0.0.0";
    private static final int LAST_PORT = 65_535;

    /** From {@code host:9494}, {@code [::1]:9494}, or {@code :9494} for every interface. */
    public static Optional<ListenAddress> parse(String text) {
        Matcher parts = TEXT.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
        int port = Integer.parseInt(parts.group(3));
        return port > LAST_PORT
                ? Optional.empty()
                : Optional.of(new ListenAddress(host.isEmpty() ? EVERY_INTERFACE : host, port));
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
