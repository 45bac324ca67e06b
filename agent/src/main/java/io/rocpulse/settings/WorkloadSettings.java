package io.rocpulse.settings;

/** How processes and their owners are found. */
public record WorkloadSettings() {
    static WorkloadSettings read(Section root) {
        return new WorkloadSettings();
    }
}
