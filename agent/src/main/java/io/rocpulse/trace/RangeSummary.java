package io.rocpulse.trace;

/**
 * The roctx ranges of one name.
 *
 * @param shortName bounded like a kernel's. Ranges past the reader's limit on names are summed as {@code other}.
 * @param openNanos time in which any of them was open, on any thread
 * @param timeline empty unless the reader was asked to keep it
 */
public record RangeSummary(
        String name, String shortName, Total total, long openNanos, Iterable<TimelineEvent> timeline) {}
