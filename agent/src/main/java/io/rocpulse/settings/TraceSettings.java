package io.rocpulse.settings;

/** How profiler output is summed up. */
public record TraceSettings() {
    static TraceSettings read(Section root) {
        return new TraceSettings();
    }
}
