package io.rocpulse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rocpulse.settings.SettingsException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code rocpulse} command. */
@Command(
        name = "rocpulse",
        description = "Telemetry for AMD GPU nodes: utilization, bandwidth and kernel rates, to Prometheus and OTLP.",
        mixinStandardHelpOptions = true,
        versionProvider = Build.class,
        scope = ScopeType.INHERIT,
        synopsisSubcommandLabel = "COMMAND")
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(commandLine(System.getenv())
                .setOut(writerTo(FileDescriptor.out))
                .setErr(writerTo(FileDescriptor.err))
                .execute(args));
    }

    static CommandLine commandLine(Map<String, String> environment) {
        return new CommandLine(new Main())
                .addSubcommand(new RunCommand(environment))
                .addSubcommand(new CheckCommand(environment))
                .addSubcommand(new CountersCommand(environment))
                .addSubcommand(new ProfileCommand(environment))
                .addSubcommand(new HealthCommand(environment))
                .addSubcommand(new AnalyzeCommand(environment))
                .addSubcommand(new ControlCommand.Pause(environment))
                .addSubcommand(new ControlCommand.Resume(environment))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((fault, args) -> reportUsage(fault))
                .setExecutionExceptionHandler(Main::reportFailure);
    }

    private static int reportUsage(ParameterException fault) {
        CommandLine command = fault.getCommandLine();
        command.getErr().println("rocpulse: " + fault.getMessage());
        UnmatchedArgumentException.printSuggestions(fault, command.getErr());
        command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int reportFailure(Exception fault, CommandLine command, ParseResult parsed) throws Exception {
        if (!(fault instanceof SettingsException || fault instanceof CommandFailure)) {
            throw fault;
        }
        command.getErr().println("rocpulse: " + fault.getMessage());
        return fault instanceof CommandFailure failure ? failure.exitCode() : ExitCode.USAGE;
    }

    /** UTF-8 whatever the locale, so that names survive in JSON and CSV. */
    private static PrintWriter writerTo(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }
}
