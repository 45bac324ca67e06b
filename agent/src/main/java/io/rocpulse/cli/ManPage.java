package io.rocpulse.cli;

import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The manual page, in roff. */
final class ManPage {
    private static final String PAGE = """
            .TH ROCPULSE 1 "" "rocpulse %s"
            .ad l
            .nh
            .SH NAME
            rocpulse \\- telemetry for AMD GPU nodes
            .SH SYNOPSIS
            .B rocpulse
            .I COMMAND
            .RI [ OPTION ]...
            .SH DESCRIPTION
            %s
            Every command takes \\fB\\-\\-help\\fR and \\fB\\-\\-version\\fR.
            .SH COMMANDS
            %s.SH EXIT STATUS
            0 when done, 1 on failure, 2 for bad usage or bad settings.
            .SH ENVIRONMENT
            .TP
            .B ROCPULSE_*
            Any setting, such as ROCPULSE_HTTP_LISTEN for http.listen. It wins over the file, and \\-\\-set wins over it.
            .TP
            .B ROCPULSE_JAVA_OPTS
            More options for the Java runtime.
            .TP
            .B ROCM_PATH
            Where to look first for libamd_smi and rocprofv3.
            .SH FILES
            .TP
            .I /etc/rocpulse/rocpulse.conf
            The settings.
            .TP
            .I /var/lib/rocpulse
            The attach ledger and the control socket.
            .TP
            .I /usr/share/doc/rocpulse
            The full documentation.
            """;

    private ManPage() {}

    static String of(CommandLine root, String version) {
        StringBuilder commands = new StringBuilder();
        for (CommandLine command : root.getSubcommands().values()) {
            CommandSpec spec = command.getCommandSpec();
            commands.append(".SS ").append(text(spec.qualifiedName())).append('\n');
            commands.append(text(spec.usageMessage().description())).append('\n');
            spec.positionalParameters().forEach(parameter -> add(parameter.paramLabel(), parameter, commands));
            spec.options().stream()
                    .filter(option -> !option.usageHelp() && !option.versionHelp())
                    .forEach(option -> add(heading(option), option, commands));
        }
        return PAGE.formatted(version, text(root.getCommandSpec().usageMessage().description()), commands);
    }

    private static String heading(OptionSpec option) {
        return String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
    }

    private static void add(String heading, ArgSpec argument, StringBuilder out) {
        if (!argument.hidden()) {
            out.append(".TP\n.B ").append(text(heading)).append('\n');
            out.append(text(argument.description())).append('\n');
        }
    }

    /** One line. The leading zero-width mark keeps a full stop or an apostrophe from beginning a request. */
    private static String text(String... lines) {
        return "\\&"
                + String.join(" ", lines)
                        .replace("%n", " ")
                        .replace("%%", "%")
                        .replace('\n', ' ')
                        .replace("\\", "\\e")
                        .replace("-", "\\-");
    }
}
