package io.rocpulse.cli;

import io.rocpulse.diagnosis.Finding;
import io.rocpulse.diagnosis.SourceState;
import io.rocpulse.gpu.GpuStatus;
import io.rocpulse.gpu.Partition;
import io.rocpulse.metrics.Collector;
import io.rocpulse.settings.Settings;
import java.util.List;

/** Wires the GPU sources to the hardware collectors. */
final class GpuSubsystem implements Subsystem {
    GpuSubsystem(Settings settings, Host host, Runnable afterPoll) {}

    /** Whether a first poll has ended, well or badly. */
    boolean polled() {
        return false;
    }

    /** Every GPU seen since the start, by index. Like the other accessors it never blocks, on any thread. */
    List<GpuStatus> statuses() {
        return List.of();
    }

    List<Partition> partitions() {
        return statuses().stream().flatMap(gpu -> gpu.partitions().stream()).toList();
    }

    /** Of the amdgpu module; empty when it is not loaded or, as in mainline kernels, has no version. */
    String driverVersion() {
        return "";
    }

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
