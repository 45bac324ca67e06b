package io.rocpulse.metrics;

import java.util.List;

/**
 * Everything observed since a series began.
 *
 * @param upperBounds inclusive and ascending, without infinity
 * @param counts per bucket, not cumulative; the extra last one holds what exceeds every bound
 */
public record Histogram(List<Double> upperBounds, List<Long> counts, double sum) {
    public Histogram {
        upperBounds = List.copyOf(upperBounds);
        counts = List.copyOf(counts);
        if (counts.size() != upperBounds.size() + 1) {
            throw new IllegalArgumentException(upperBounds.size() + " bounds cannot have " + counts.size() + " counts");
        }
    }

    public long count() {
        return counts.stream().mapToLong(Long::longValue).sum();
    }
}
