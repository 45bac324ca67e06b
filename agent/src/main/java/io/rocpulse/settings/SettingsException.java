package io.rocpulse.settings;

/** Settings that cannot be used. The message is complete, and says where the fault is. */
public final class SettingsException extends RuntimeException {
    SettingsException(String message) {
        super(message);
    }
}
