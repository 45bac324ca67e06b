package io.rocpulse.cli;

import io.rocpulse.diagnosis.Finding;
import io.rocpulse.diagnosis.SourceState;
import io.rocpulse.metrics.Collector;
import io.rocpulse.metrics.Snapshot;
import io.rocpulse.settings.Settings;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Wires the HTTP server and the OTLP push. */
final class ExportSubsystem implements Subsystem {
    ExportSubsystem(
            Settings settings,
            Host host,
            Supplier<Snapshot> snapshot,
            BooleanSupplier alive,
            BooleanSupplier ready,
            Supplier<List<SourceState>> allSources) {}

    @Override
    public List<Collector> collectors() {
        return List.of();
    }

    @Override
    public List<SourceState> sources() {
        return List.of();
    }

    @Override
    public List<Finding> check() {
        return List.of();
    }

    @Override
    public void start() {}

    @Override
    public void reload(Settings settings) {}

    @Override
    public void close() {}
}
