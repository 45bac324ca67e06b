package io.rocpulse.rocprof.tool;

/** rocprofv3 is missing, or failed at something other than an attach. The message is for the operator. */
public final class ToolException extends Exception {
    public ToolException(String message) {
        super(message);
    }
}
