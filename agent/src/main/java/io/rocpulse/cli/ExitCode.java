package io.rocpulse.cli;

/** How a command ends. {@code profile} passes on its program's code instead. */
final class ExitCode {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int BAD_USAGE = 2;

    private ExitCode() {}
}
