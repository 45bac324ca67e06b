package io.rocpulse.trace.csv;

import static io.rocpulse.trace.Traces.KERNEL_HEADER;
import static io.rocpulse.trace.Traces.kernelRow;
import static io.rocpulse.trace.Traces.onlyAgent;
import static io.rocpulse.trace.Traces.window;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.rocpulse.trace.KernelSummary;
import io.rocpulse.trace.Total;
import io.rocpulse.trace.TraceException;
import io.rocpulse.trace.TraceInput;
import io.rocpulse.trace.TraceSummary;
import io.rocpulse.trace.Traces;
import io.rocpulse.trace.read.Readers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReaderTest {
    private static final String NAME = "void café<int, 2>(char)";
    private static final String CLEAN =
            KERNEL_HEADER + kernelRow(2, NAME, 1_000_001, 1_002_001) + kernelRow(2, "b", 1_005_001, 1_006_001);

    static Stream<Arguments> savedOtherwise() throws IOException {
        return Stream.of(
                saved("byte order mark", "\ufeff" + CLEAN),
                saved("CRLF", CLEAN.replace("\n", "\r\n")),
                saved("CR", CLEAN.replace('\n', '\r')),
                saved("no last line break", CLEAN.strip()),
                saved("semicolons", "sep=;\n" + delimited(";")),
                saved("tabs", delimited("\t")),
                saved("blanks after commas", delimited(", ")),
                saved(
                        "other letter case",
                        CLEAN.replace(
                                KERNEL_HEADER,
                                KERNEL_HEADER.toLowerCase(Locale.ROOT).replace('_', ' '))),
                saved("blank rows", CLEAN.replace("\n", "\n\n,,,,,,,\n \n")),
                saved("lines above the header", "Run 7, \"final\n[rocprofv3] done\n\n" + CLEAN),
                saved("repeated header", CLEAN.replace("256\n\"K", "256\n" + KERNEL_HEADER + "\"K")),
                saved("blanks inside quotes", CLEAN.replace("\"Agent 2\",1,\"b\"", "\" Agent\u00a02 \",1,\"b \"")),
                saved("Markdown fence", "```csv\n" + CLEAN + "```\n"),
                saved("empty columns", CLEAN.replace("\n", ",,\n")),
                saved("delimiter after each row", CLEAN.replace("256\n", "256,\n")),
                saved("delimiter after the header", CLEAN.replace("X\"\n", "X\",\n")),
                saved(
                        "grouped digits",
                        CLEAN.replace("1000001", "\"1,000,001\"")
                                .replace("1002001", "1.002.001")
                                .replace("1005001", "1 005 001")),
                saved(
                        "whole numbers with fractions",
                        CLEAN.replace("001,", "001.00,").replace("1006001.00", "1.006001E+06")),
                arguments("Windows code page", CLEAN.getBytes(ISO_8859_1)),
                arguments("UTF-16", ("\ufeff" + delimited("\t")).getBytes(UTF_16LE)),
                arguments("UTF-16 unmarked", CLEAN.getBytes(UTF_16BE)),
                arguments("gzip", Traces.gzip(CLEAN.getBytes(UTF_8))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void savedOtherwise(String how, byte[] file) throws TraceException {
        assertThat(window(file))
                .usingRecursiveComparison()
                .ignoringFields("agents.timeline")
                .isEqualTo(window(CLEAN));
        assertThat(onlyAgent(window(file)).total()).isEqualTo(new Total(2, 3000));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "say<\"a\", \"b\">(char)",
                "one\"quote",
                "split\",\"here",
                "back\\slash\\",
                "ядро_核_🚀",
                "=1+2",
                "two\nlines",
                "\""
            })
    void namesAreKeptAsWritten(String name) throws TraceException {
        assertThat(onlyAgent(window(KERNEL_HEADER + kernelRow(2, name, 1, 9) + kernelRow(2, "b", 1, 2)))
                        .kernels())
                .extracting(KernelSummary::name)
                .containsExactly(name, "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aRepeatedNameIsExpectedButNotAssumed(String lineBreak) throws TraceException {
        String repeated = kernelRow(2, "a", 10, 20).repeat(4);
        String file = KERNEL_HEADER
                + repeated
                + kernelRow(2, "a\",\"b", 10, 11)
                + repeated
                + kernelRow(2, "ab", 10, 12)
                + repeated;

        assertThat(onlyAgent(window(file.replace("\n", lineBreak))).kernels())
                .extracting(KernelSummary::name, KernelSummary::total)
                .containsExactly(
                        tuple("a", new Total(12, 120)),
                        tuple("ab", new Total(1, 2)),
                        tuple("a\",\"b", new Total(1, 1)));
        assertThatThrownBy(() -> window(file + kernelRow(2, "a", 10, 20).replace(",256", "") + repeated))
                .hasMessageContaining("line 16: the row has 7 fields");
        assertThatThrownBy(() -> window(file + kernelRow(2, "a", 10, 20).replace(",256", ",2,56") + repeated))
                .hasMessageContaining("line 16: the row has 9 fields");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 21})
    void columnsThatAreNotReadAreStillCounted(int unread) throws TraceException {
        String row = "1,10,20,k" + ",12".repeat(unread);
        String rows = (row + "\n").repeat(4);
        String file = "Agent_Id,Start_Timestamp,End_Timestamp,Kernel_Name" + ",Size".repeat(unread) + "\n" + rows;

        assertThat(onlyAgent(window(file + row.replace(",12", ",\"1,2\"") + "\n" + rows))
                        .total())
                .isEqualTo(new Total(9, 90));
        assertThatThrownBy(() -> window(file + row + ",3\n" + rows))
                .hasMessageContaining("line 6: the row has " + (unread + 5) + " fields");
        assertThatThrownBy(() -> window(file + row.replaceFirst(",12", "") + "\n,\n" + rows))
                .hasMessageContaining("line 6: the row has " + (unread + 3) + " fields");
    }

    @Test
    void aLineBreakInARepeatedNameCountsAsALine() {
        String rows = kernelRow(2, "two\nlines", 10, 20).repeat(10);

        assertThatThrownBy(() -> window(KERNEL_HEADER + rows + "K,Agent 2,1,k,1,soon,2,256\n"))
                .hasMessageContaining("line 22:");
    }

    @Test
    void quotesThatASpreadsheetDoubledAreUndone() throws TraceException {
        assertThat(onlyAgent(window(KERNEL_HEADER + kernelRow(2, "say<\"\"a\"\">", 1, 9)))
                        .kernels()
                        .get(0)
                        .name())
                .isEqualTo("say<\"a\">");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            K,Agent 2,1,a,7,2.01E+15,2.01E+15,1 | line 2: Start_Timestamp is 2.01E+15: a spreadsheet has rounded it
            K,Agent 2,1,a,7,5,soon,1            | line 2: End_Timestamp is 'soon', not a whole number
            K,Agent 2,1,a,7,-5,6,1              | line 2: Start_Timestamp is '-5', not a number from 0 up
            K,Agent 2,1,a,7,,6,1                | line 2: Start_Timestamp is empty
            K,Agent 2,1,a,7,5,99999999999999999999,1 | line 2: End_Timestamp is '99999999999999999999', not a whole number of at most 63 bits
            K,Agent 2,1,a,7,5,6                 | line 2: the row has 7 fields, and the header has 8
            K,Agent 2,1,a,b,7,5,6,1             | line 2: the row has 9 fields, and the header has 8
            K,,1,a,7,5,6,1                      | line 2: the row names no agent
            K,Agent 2,1,"broken                 | line 3: a quote opened in line 2 is never closed
            """)
    void aBadRowIsNamed(String row, String message) {
        assertThatThrownBy(() -> window(KERNEL_HEADER + row + "\n" + kernelRow(2, "b", 1, 2)))
                .isInstanceOf(TraceException.class)
                .hasMessageStartingWith("file0: " + message);
    }

    @Test
    void aBadFileIsNamed() {
        assertThatThrownBy(() -> window("")).hasMessage("file0: the file is empty");
        assertThatThrownBy(() -> window("a,b\n1,2\n"))
                .hasMessageContaining("no line names columns such as Kernel_Name");
        assertThatThrownBy(() -> window(CLEAN.replace("End_Timestamp", "Finish")))
                .hasMessage("file0: line 1: the header has no End_Timestamp column");
        assertThatThrownBy(() -> window(CLEAN.replace("Correlation_Id", "End_Timestamp")))
                .hasMessageContaining("End_Timestamp appears twice");
        assertThatThrownBy(() -> window(KERNEL_HEADER + kernelRow(2, "x".repeat(1 << 20), 1, 2)))
                .hasMessage("file0: line 2: the line is longer than the limit of 1 MiB");
        assertThatThrownBy(() -> window(
                        KERNEL_HEADER + kernelRow(2, "a", 0, Long.MAX_VALUE).repeat(2)))
                .hasMessageContaining("more than 63 bits");
    }

    @Test
    void aTimestampCutShortIsNotBelieved() throws TraceException {
        String whole = Traces.COUNTER_HEADER
                + Traces.counterRow(1, "a", "SQ_WAVES", 5, 1000, 2000)
                + Traces.counterRow(2, "a", "SQ_WAVES", 5, 3000, 4000);

        TraceSummary summary = window(whole.substring(0, whole.length() - 2));

        assertThat(onlyAgent(summary).total()).isEqualTo(new Total(1, 1000));
        assertThat(summary.warnings())
                .containsExactly(
                        "file0: the file is cut off in line 3; only the whole records before that are counted");
    }

    @Test
    void gzipIsReadFromAPipeToItsLastMember() throws Exception {
        InputStream members =
                new SequenceInputStream(
                        new ByteArrayInputStream(Traces.gzip(CLEAN.getBytes(UTF_8))),
                        new ByteArrayInputStream(
                                Traces.gzip(kernelRow(2, "c", 1, 2).getBytes(UTF_8)))) {
                    @Override
                    public int available() throws IOException {
                        throw new IOException("Illegal seek");
                    }
                };

        TraceSummary summary =
                Readers.forWindows(Traces.NAMING).read(List.of(TraceInput.stream("pipe", () -> members)));

        assertThat(onlyAgent(summary).total().calls()).isEqualTo(3);
        assertThat(summary.cutOff()).isFalse();
    }

    @Test
    void gzipThatEndsEarlyIsCutOff() throws Exception {
        byte[] packed = Traces.gzip(CLEAN.getBytes(UTF_8));

        TraceSummary summary = window(Arrays.copyOf(packed, packed.length - 4));

        assertThat(summary.cutOff()).isTrue();
        assertThat(onlyAgent(summary).total().calls()).isEqualTo(2);
    }

    @Test
    void timestampsRoundedToFifteenDigitsAreReported() throws TraceException {
        assertThat(window(KERNEL_HEADER
                                + kernelRow(2, "a", 2011851578225770L, 2011851578228850L)
                                        .repeat(3))
                        .warnings())
                .singleElement()
                .asString()
                .contains("rounded them to 15 digits");
    }

    @Test
    void aDispatchThatEndsBeforeItStartsTakesNoTime() throws TraceException {
        TraceSummary summary = window(CLEAN + kernelRow(2, "b", 50, 40));

        assertThat(onlyAgent(summary).total()).isEqualTo(new Total(3, 3000));
        assertThat(summary.warnings()).singleElement().asString().contains("1 of the dispatches end before they start");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ; | 10,625       | 10.625
            ; | 1.234,5      | 1234.5
            , | "1,234"      | 1234
            , | 10.625       | 10.625
            , | 2.50000e-01  | 0.25
            """)
    void counterValuesFollowTheFilesConvention(String delimiter, String written, double value) throws TraceException {
        String file = String.join(
                delimiter, "KernelName", "gpu-id", "BeginNs", "EndNs", "FETCH_SIZE\nk", "0", "1", "2", written + "\n");

        assertThat(onlyAgent(window(file)).counters().orElseThrow().sums()).containsEntry("FETCH_SIZE", value);
    }

    private static String delimited(String delimiter) {
        return CLEAN.replace(", ", "\0").replace(",", delimiter).replace("\0", ", ");
    }

    private static Arguments saved(String how, String text) {
        return arguments(how, text.getBytes(UTF_8));
    }
}
