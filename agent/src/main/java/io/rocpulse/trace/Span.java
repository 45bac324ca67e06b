package io.rocpulse.trace;

/** A stretch of {@code CLOCK_BOOTTIME}. */
public record Span(long startNanos, long endNanos) {
    public long nanos() {
        return endNanos - startNanos;
    }

    /** The shortest span that holds both. */
    public Span with(Span other) {
        return new Span(Math.min(startNanos, other.startNanos), Math.max(endNanos, other.endNanos));
    }
}
