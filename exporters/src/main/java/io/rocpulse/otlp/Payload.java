package io.rocpulse.otlp;

import io.rocpulse.metrics.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What there is to push.
 *
 * @param ready whether snapshots have their first readings
 * @param conventions derives the metrics that only OTLP carries
 * @param identity resource attributes
 */
public record Payload(
        Supplier<Snapshot> latest,
        BooleanSupplier ready,
        Function<Snapshot, List<Measurements>> conventions,
        Supplier<Map<String, String>> identity) {}
