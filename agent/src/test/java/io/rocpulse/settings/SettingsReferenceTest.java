package io.rocpulse.settings;

import static io.rocpulse.testing.GeneratedDoc.cell;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import io.rocpulse.testing.GeneratedDoc;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SettingsReferenceTest {
    @Test
    void theReferenceListsEverySettingWithItsComment() throws IOException {
        StringBuilder page = new StringBuilder();
        inFileOrder(Layers.defaults().root()).forEach((name, value) -> {
            page.append("\n### ").append(name).append("\n\n| Key | Default | Meaning |\n|---|---|---|\n");
            describe(name, value, false, page);
        });

        GeneratedDoc.assertCurrent("docs/configuration.md", page.toString());
    }

    /** A comment on a block may stand for the keys inside it, such as the entries of a table of rules. */
    private static void describe(String key, ConfigValue value, boolean covered, StringBuilder page) {
        String comment = value.origin().comments().stream().map(String::strip).collect(Collectors.joining(" "));
        if (value instanceof ConfigObject block && !block.isEmpty()) {
            if (!comment.isEmpty()) {
                page.append("| `%s` | | %s |\n".formatted(key, cell(comment)));
            }
            inFileOrder(block)
                    .forEach((name, inner) -> describe(key + "." + name, inner, covered || !comment.isEmpty(), page));
        } else if (!comment.isEmpty()) {
            page.append("| `%s` | %s | %s |\n".formatted(key, cell(shown(value)), cell(comment)));
        } else {
            assertThat(covered).as("%s has a comment", key).isTrue();
        }
    }

    private static String shown(ConfigValue value) {
        if (value.unwrapped() == null) {
            return "none";
        }
        if (value.unwrapped() instanceof List<?> items) {
            // With a space after each comma, so that a long list wraps in its cell.
            return "`" + items + "`";
        }
        String text = value.unwrapped() instanceof String plain && !plain.isEmpty()
                ? plain
                : value.render(ConfigRenderOptions.concise());
        return "`" + text + "`";
    }

    private static Map<String, ConfigValue> inFileOrder(ConfigObject block) {
        Map<String, ConfigValue> ordered = new LinkedHashMap<>();
        block.entrySet().stream()
                .sorted(Comparator.<Map.Entry<String, ConfigValue>, String>comparing(entry ->
                                String.valueOf(entry.getValue().origin().resource()))
                        .thenComparing(entry -> entry.getValue().origin().lineNumber())
                        .thenComparing(Map.Entry::getKey))
                .forEach(entry -> ordered.put(entry.getKey(), entry.getValue()));
        return ordered;
    }
}
