package io.rocpulse.otlp;

import io.rocpulse.metrics.Collector;
import io.rocpulse.metrics.Labels;
import io.rocpulse.metrics.Metric;
import io.rocpulse.metrics.SnapshotBuilder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** How pushes have gone. Thread-safe. */
public final class PushCounters implements Collector {
    private static final Metric EXPORTS =
            Metric.counter("rocpulse_otlp_exports_total", "OTLP pushes that have ended, well or badly.", Labels.NONE);
    private static final Metric FAILURES = Metric.counter(
            "rocpulse_otlp_export_failures_total",
            "OTLP pushes that the receiver refused or did not answer. They are not repeated.",
            Labels.NONE);

    private final AtomicLong exports = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private volatile Optional<String> fault = Optional.empty();

    /** Why the last push failed, if it did. */
    public Optional<String> fault() {
        return fault;
    }

    void ended(Optional<String> failure) {
        fault = failure;
        exports.incrementAndGet();
        if (failure.isPresent()) {
            failures.incrementAndGet();
        }
    }

    @Override
    public List<Metric> metrics() {
        return List.of(EXPORTS, FAILURES);
    }

    @Override
    public void collect(SnapshotBuilder out) {
        out.add(FAILURES, Labels.NONE, failures.doubleValue());
        out.add(EXPORTS, Labels.NONE, exports.doubleValue());
    }
}
