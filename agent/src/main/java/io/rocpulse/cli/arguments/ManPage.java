package io.rocpulse.cli.arguments;

/** The manual page, in roff. */
public final class ManPage {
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

    public static String of(Program program) {
        StringBuilder commands = new StringBuilder();
        for (Syntax syntax : program.commands()) {
            commands.append(".SS ")
                    .append(text(program.name() + " " + syntax.command()))
                    .append('\n');
            commands.append(text(syntax.description())).append('\n');
            for (Option<?> option : syntax.options()) {
                String heading = (String.join(", ", option.names()) + " " + option.label()).strip();
                commands.append(".TP\n.B ").append(text(heading)).append('\n');
                commands.append(text(option.description())).append('\n');
            }
        }
        return PAGE.formatted(program.version(), text(program.description()), commands);
    }

    /** The leading zero-width mark keeps a full stop or an apostrophe from beginning a request. */
    private static String text(String line) {
        return "\\&" + line.replace("\\", "\\e").replace("-", "\\-");
    }
}
