package io.rocpulse.metrics;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Every series at one moment. Immutable, so any thread may read it for as long as it likes. */
public record Snapshot(Instant takenAt, List<Family> families) {
    public static final Snapshot EMPTY = new Snapshot(Instant.EPOCH, List.of());

    public Snapshot {
        families = List.copyOf(families);
    }

    public Optional<Family> family(String name) {
        return families.stream()
                .filter(family -> family.metric().name().equals(name))
                .findFirst();
    }
}
