package io.rocpulse.trace;

/**
 * When an agent's kernels ran.
 *
 * @param span from the first kernel's start to the last one's end
 * @param busyNanos time in which any kernel ran
 * @param collectiveOnlyNanos time in which a collective ran and no other kernel did
 * @param gaps the idle stretches inside the span
 */
public record Activity(
        Span span, long busyNanos, long collectiveOnlyNanos, TimeHistogram durations, TimeHistogram gaps) {}
