package io.rocpulse.trace.sum;

/** A fault in profiler output. The reader that catches it adds the file and the place. */
public final class BadInput extends RuntimeException {
    private final boolean mayBeCutOff;

    private BadInput(String message, boolean mayBeCutOff) {
        super(message, null, false, false);
        this.mayBeCutOff = mayBeCutOff;
    }

    public static BadInput of(String message) {
        return new BadInput(message, false);
    }

    /** A fault that the end of a file that was cut off would also show. */
    public static BadInput incomplete(String message) {
        return new BadInput(message, true);
    }

    public boolean mayBeCutOff() {
        return mayBeCutOff;
    }
}
