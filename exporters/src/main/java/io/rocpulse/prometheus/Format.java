package io.rocpulse.prometheus;

import io.rocpulse.http.Preferences;

/** The exposition formats on offer. */
enum Format {
    TEXT("text/plain; version=0.0.4; charset=utf-8"),
    OPEN_METRICS("application/openmetrics-text; version=1.0.0; charset=utf-8");

    private final String contentType;

    Format(String contentType) {
        this.contentType = contentType;
    }

    /** OpenMetrics for a client that names it and likes it no less than text; text for all others. */
    static Format negotiate(Preferences accepted) {
        double openMetrics = accepted.weightOf("application/openmetrics-text");
        return openMetrics > 0 && openMetrics >= accepted.weightOf("text/plain", "text/*", "*/*") ? OPEN_METRICS : TEXT;
    }

    String contentType() {
        return contentType;
    }
}
