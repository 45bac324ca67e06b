package io.rocpulse.settings;

import io.rocpulse.credentials.TlsFiles;
import io.rocpulse.http.HttpOptions;
import io.rocpulse.http.ListenAddress;
import io.rocpulse.otlp.OtlpOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Where metrics go.
 *
 * @param nodeName in place of the host's own name
 */
public record ExportSettings(Optional<String> nodeName, HttpOptions http, Optional<OtlpOptions> otlp) {
    static ExportSettings read(Section root) {
        return new ExportSettings(
                root.optionalText("node-name"), http(root.section("http")), OtlpSettings.read(root.section("otlp")));
    }

    static TlsFiles tlsFiles(Section tls, String authoritiesKey) {
        Optional<Path> certificate = tls.optionalPath("cert-file");
        Optional<Path> key = tls.optionalPath("key-file");
        if (certificate.isPresent() != key.isPresent()) {
            throw certificate.isPresent()
                    ? tls.invalid("cert-file", "needs key-file beside it")
                    : tls.invalid("key-file", "needs cert-file beside it");
        }
        return new TlsFiles(
                certificate.map(file -> new TlsFiles.Identity(file, key.orElseThrow())),
                tls.optionalPath(authoritiesKey));
    }

    private static HttpOptions http(Section http) {
        return new HttpOptions(
                ListenAddress.parse(http.text("listen"))
                        .orElseThrow(() -> http.invalid(
                                "listen",
                                "must be HOST:PORT with a port up to 65535, such as 127.0.0.1:9494 or [::]:9494")),
                http.integer("max-connections", 4, 4096),
                http.duration("idle-timeout", Duration.ofSeconds(1), Duration.ofHours(1)));
    }
}
