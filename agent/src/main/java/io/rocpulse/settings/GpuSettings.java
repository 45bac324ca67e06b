package io.rocpulse.settings;

import java.time.Duration;

/** How GPUs are read. */
public record GpuSettings(Duration pollInterval) {
    static GpuSettings read(Section root) {
        return new GpuSettings(root.duration("poll.interval", Duration.ofMillis(100), Duration.ofMinutes(1)));
    }
}
