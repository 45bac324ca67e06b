package io.rocpulse.otlp;

import io.rocpulse.credentials.TlsFiles;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/**
 * Where and how to push.
 *
 * @param url the full one, with its path
 * @param resource attributes, which win over the daemon's own
 */
public record OtlpOptions(
        URI url,
        Protocol protocol,
        Duration interval,
        Duration timeout,
        boolean gzip,
        Map<String, String> headers,
        Map<String, String> resource,
        TlsFiles tls) {
    public enum Protocol {
        HTTP_PROTOBUF,
        GRPC
    }

    /** Only the receiver: headers and the query may be secret. */
    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getRawAuthority() + url.getRawPath();
    }
}
