package io.rocpulse.cli;

import io.rocpulse.diagnosis.Finding;
import io.rocpulse.diagnosis.SourceState;
import io.rocpulse.metrics.Collector;
import io.rocpulse.settings.Settings;
import io.rocpulse.workload.GpuProcess;
import io.rocpulse.workload.ProcessScanner;
import io.rocpulse.workload.ProcessWatch;
import io.rocpulse.workload.WorkloadOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Wires the search for GPU processes and their owners. */
final class WorkloadSubsystem implements Subsystem {
    private final ProcessWatch watch;
    private final Duration interval;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "workload");
        thread.setDaemon(true);
        return thread;
    });

    WorkloadSubsystem(Settings settings, Host host, GpuSubsystem gpus) {
        WorkloadOptions options = settings.workload().options();
        int ownPid = (int) ProcessHandle.current().pid();
        watch = new ProcessWatch(
                new ProcessScanner(host.root(), options.containerLinks(), ownPid), gpus::partitions, host.nanoClock());
        interval = options.interval();
    }

    /** The identified processes of the latest scan. Never blocks. */
    List<GpuProcess> processes() {
        return watch.latest().verified();
    }

    /** The identified processes as they are now; none when that cannot be known. */
    List<GpuProcess> scanNow() {
        return watch.scan().verified();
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
        watch.scan();
        return List.of();
    }

    @Override
    public void start() {
        var unused = timer.scheduleWithFixedDelay(watch::scan, 0, interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void reload(Settings settings) {}

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
