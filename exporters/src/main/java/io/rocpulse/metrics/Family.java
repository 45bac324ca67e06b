package io.rocpulse.metrics;

import java.util.List;

/** A metric and the series that it has now: at least one, each with different label values. */
public record Family(Metric metric, List<Series> series) {
    public Family {
        series = List.copyOf(series);
    }
}
