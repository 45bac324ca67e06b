package io.rocpulse.trace;

/** How often something ran, and for how long in sum. */
public record Total(long calls, long nanos) {
    public static final Total NONE = new Total(0, 0);

    public Total plus(Total other) {
        return new Total(Math.addExact(calls, other.calls), Math.addExact(nanos, other.nanos));
    }
}
