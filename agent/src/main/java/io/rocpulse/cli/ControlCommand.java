package io.rocpulse.cli;

import io.rocpulse.control.ControlSocket;
import io.rocpulse.control.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that sends its own name to the running daemon, and prints the answer. */
abstract class ControlCommand implements Callable<Integer> {
    /** A pause waits for open windows, and rocprofv3 can take two minutes to detach. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Map<String, String> environment;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Mixin
    private SettingsOptions options = new SettingsOptions();

    @Command(description = "Make the daemon let go of every GPU, for a driver unload or a repartition.")
    static final class Pause extends ControlCommand {
        Pause(Map<String, String> environment) {
            super(environment);
        }
    }

    @Command(description = "Make a paused daemon find the GPUs again.")
    static final class Resume extends ControlCommand {
        Resume(Map<String, String> environment) {
            super(environment);
        }
    }

    private ControlCommand(Map<String, String> environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() {
        Path stateDir = options.load(environment).stateDir();
        Reply reply;
        try {
            reply = ControlSocket.askDaemon(stateDir, command.name(), PATIENCE)
                    .orElseThrow(() -> CommandFailure.failed("no daemon runs with the state folder " + stateDir
                            + ". For the service, use sudo; for another daemon, give its --config or state-dir."));
        } catch (IOException e) {
            throw CommandFailure.failed("cannot reach the daemon through " + stateDir + ": " + e.getMessage()
                    + ". Only root and the daemon's user may.");
        }
        if (!reply.ok()) {
            throw CommandFailure.failed(reply.text());
        }
        command.commandLine().getOut().println(reply.text());
        return ExitCode.OK;
    }
}
