package io.rocpulse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rocpulse.settings.SettingsException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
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
        System.exit(commandLine(System.getenv(), args)
                .setOut(writerTo(FileDescriptor.out))
                .setErr(writerTo(FileDescriptor.err))
                .execute(args));
    }

    static CommandLine commandLine(Map<String, String> environment) {
        return offering(commands(environment));
    }

    /** Leaves out the commands that are not called, since studying them all takes picocli a tenth of a second. */
    private static CommandLine commandLine(Map<String, String> environment, String[] args) {
        Map<String, Supplier<Object>> all = commands(environment);
        Supplier<Object> called = args.length == 0 ? null : all.get(args[0]);
        return offering(called == null ? all : Map.of(args[0], called));
    }

    private static Map<String, Supplier<Object>> commands(Map<String, String> environment) {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("run", () -> new RunCommand(environment));
        commands.put("check", () -> new CheckCommand(environment));
        commands.put("counters", () -> new CountersCommand(environment));
        commands.put("profile", () -> new ProfileCommand(environment));
        commands.put(HealthCommand.NAME, () -> new HealthCommand(environment));
        commands.put("analyze", () -> new AnalyzeCommand(environment));
        commands.put("pause", () -> new ControlCommand.Pause(environment));
        commands.put("resume", () -> new ControlCommand.Resume(environment));
        return commands;
    }

    private static CommandLine offering(Map<String, Supplier<Object>> commands) {
        CommandLine root = new CommandLine(new Main());
        commands.forEach((name, command) -> root.addSubcommand(name, command.get()));
        return root.setExpandAtFiles(false)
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
