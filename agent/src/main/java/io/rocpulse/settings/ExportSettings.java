package io.rocpulse.settings;

import io.rocpulse.http.HttpOptions;
import io.rocpulse.http.ListenAddress;
import java.time.Duration;

/** Where metrics go. */
public record ExportSettings(HttpOptions http) {
    static ExportSettings read(Section root) {
        return new ExportSettings(http(root.section("http")));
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
