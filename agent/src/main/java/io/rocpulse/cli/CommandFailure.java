package io.rocpulse.cli;

/** Ends a command with one message and no stack trace. */
final class CommandFailure extends RuntimeException {
    private final int exitCode;

    private CommandFailure(String message, int exitCode) {
        super(message);
        this.exitCode = exitCode;
    }

    static CommandFailure failed(String message) {
        return new CommandFailure(message, ExitCode.FAILED);
    }

    static CommandFailure badUsage(String message) {
        return new CommandFailure(message, ExitCode.BAD_USAGE);
    }

    int exitCode() {
        return exitCode;
    }
}
