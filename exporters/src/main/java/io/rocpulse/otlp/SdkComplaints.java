package io.rocpulse.otlp;

import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Takes over the SDK's log, which would print a stack trace for each failed push. It is also the only place outside
 * the SDK's internal packages that tells what a receiver answered.
 */
final class SdkComplaints extends Handler {
    private static final String PREAMBLE = "Failed to export ";

    /** Held here because the log manager forgets a logger, and its settings, once nobody refers to it. */
    private final Logger sdkLog = Logger.getLogger("io.opentelemetry");

    private volatile String latest = "the receiver refused the push";

    SdkComplaints() {
        sdkLog.setUseParentHandlers(false);
        sdkLog.addHandler(this);
    }

    /** During a long outage the SDK complains once a minute, so this may be that old. */
    String latest() {
        return latest;
    }

    @Override
    public void publish(LogRecord entry) {
        String message = String.valueOf(entry.getMessage());
        if (message.startsWith(PREAMBLE)) {
            latest = message.substring(message.indexOf('.') + 1);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        sdkLog.removeHandler(this);
    }
}
