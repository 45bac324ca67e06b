package io.rocpulse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one call of {@code analyze} gave, in this process. */
record Analyzed(int exitCode, String out, String err) {
    static Analyzed analyze(Object... arguments) {
        return analyze(Map.of(), arguments);
    }

    static Analyzed analyze(Map<String, String> environment, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Map<String, String> withWidth = new HashMap<>(Map.of("COLUMNS", "100"));
        withWidth.putAll(environment);
        List<String> words = Stream.concat(
                        Stream.of("analyze"), Stream.of(arguments).map(Object::toString))
                .toList();
        int exitCode = Main.run(words, withWidth, new PrintWriter(out), new PrintWriter(err));
        return new Analyzed(exitCode, out.toString(), err.toString());
    }

    JsonNode json() throws IOException {
        assertThat(exitCode).as(err).isZero();
        return new ObjectMapper().readTree(out);
    }
}
