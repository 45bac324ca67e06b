package io.rocpulse.settings;

/** How workloads are sampled. */
public record RocprofSettings() {
    static RocprofSettings read(Section root) {
        return new RocprofSettings();
    }
}
