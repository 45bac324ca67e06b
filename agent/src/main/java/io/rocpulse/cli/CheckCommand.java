package io.rocpulse.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.rocpulse.diagnosis.Finding;
import io.rocpulse.diagnosis.Finding.Status;
import io.rocpulse.diagnosis.PlainText;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(description = "Say what works on this node, and how to mend what does not.")
final class CheckCommand implements Callable<Integer> {
    private final Map<String, String> environment;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Mixin
    private SettingsOptions options = new SettingsOptions();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    CheckCommand(Map<String, String> environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws IOException {
        List<Finding> findings;
        try (Daemon daemon = new Daemon(options.load(environment), Host.real(environment, false))) {
            findings = daemon.check();
        }
        boolean passed = findings.stream().noneMatch(finding -> finding.status() == Status.FAILED);
        PrintWriter out = command.commandLine().getOut();
        if (json) {
            printJson(findings, passed, out);
        } else {
            printText(findings, out);
        }
        return passed ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static void printText(List<Finding> findings, PrintWriter out) {
        int width = findings.stream()
                .mapToInt(finding -> finding.subject().length())
                .max()
                .orElse(1);
        String row = "%-7s  %-" + width + "s  %s%n";
        for (Finding finding : findings) {
            out.printf(row, statusOf(finding), PlainText.of(finding.subject()), PlainText.of(finding.detail()));
            if (!finding.remedy().isEmpty()) {
                out.printf(row, "", "", "-> " + PlainText.of(finding.remedy()));
            }
        }
    }

    private static void printJson(List<Finding> findings, boolean passed, PrintWriter out) throws IOException {
        JsonGenerator json = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter();
        json.writeStartObject();
        json.writeBooleanField("ok", passed);
        json.writeArrayFieldStart("checks");
        for (Finding finding : findings) {
            json.writeStartObject();
            json.writeStringField("subject", finding.subject());
            json.writeStringField("status", statusOf(finding));
            json.writeStringField("detail", finding.detail());
            json.writeStringField("remedy", finding.remedy().isEmpty() ? null : finding.remedy());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
        json.flush();
        out.println();
    }

    private static String statusOf(Finding finding) {
        return finding.status().name().toLowerCase(Locale.ROOT);
    }
}
