package io.rocpulse.cli;

import io.rocpulse.diagnosis.Finding;
import io.rocpulse.diagnosis.SourceState;
import io.rocpulse.metrics.Collector;
import io.rocpulse.settings.Settings;
import java.util.List;

/** Wires the sampling of workloads with rocprofv3. */
final class ProfilerSubsystem implements Subsystem {
    ProfilerSubsystem(Settings settings, Host host, GpuSubsystem gpus, WorkloadSubsystem workloads) {}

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
