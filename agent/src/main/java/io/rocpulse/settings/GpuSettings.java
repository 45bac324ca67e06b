package io.rocpulse.settings;

import io.rocpulse.worker.PollOptions;
import java.time.Duration;

/** How GPUs are read. */
public record GpuSettings(PollOptions poll) {
    static GpuSettings read(Section root) {
        Duration shortest = Duration.ofMillis(100);
        return new GpuSettings(new PollOptions(
                root.duration("poll.interval", shortest, Duration.ofMinutes(1)),
                root.duration("poll.slow-interval", shortest, Duration.ofMinutes(10)),
                root.optionalPath("amdsmi.library"),
                root.flag("amdsmi.events")));
    }

    public Duration pollInterval() {
        return poll.interval();
    }
}
