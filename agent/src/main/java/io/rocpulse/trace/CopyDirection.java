package io.rocpulse.trace;

import java.util.Locale;

/** A copy between GPUs belongs to its source. */
public enum CopyDirection {
    HOST_TO_DEVICE,
    DEVICE_TO_HOST,
    DEVICE_TO_DEVICE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
