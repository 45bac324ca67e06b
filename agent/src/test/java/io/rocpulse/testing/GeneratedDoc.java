package io.rocpulse.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A page whose end, from a marker on, is derived from the code. */
public final class GeneratedDoc {
    private static final String MARKER =
            "<!-- Generated from here on: mvn test -Dtest='*ReferenceTest' -Ddocs.update -->\n";

    private GeneratedDoc() {}

    /** With {@code -Ddocs.update}, rewrites the page first. */
    public static void assertCurrent(String page, String generated) throws IOException {
        Path file = Project.path(page);
        String present = Files.readString(file);
        assertThat(present).contains(MARKER);
        String wanted = present.substring(0, present.indexOf(MARKER)) + MARKER + generated;
        if (System.getProperty("docs.update") != null) {
            Files.writeString(file, wanted);
        }
        assertThat(file).as("stale: run the command that its marker names").hasContent(wanted);
    }

    /** The text as one cell of a Markdown table. */
    public static String cell(String text) {
        return text.replace("|", "\\|");
    }
}
